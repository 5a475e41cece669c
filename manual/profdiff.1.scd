profdiff(1)

# NAME

profdiff - compare profiles, and tell change from noise

# SYNOPSIS

*profdiff* _BASE_ _HEAD_ [_OPTION_...]++
*profdiff* _COMMAND_ [_OPTION_...] [_OPERAND_...]++
*profdiff help* [_COMMAND_]++
*profdiff --version*

# DESCRIPTION

*profdiff* reads the output of common profilers and says what got slower, by
how much, through which caller, and whether the change is real. Without a
command it runs *diff*; a _BASE_ that spells a command needs *./* before it.

A function's *self* cost is its own. Its *total* includes its callees, and
counts a recursive function once. Results go to standard output or to the file
of *--output*; warnings, errors and progress go to standard error.

# PROFILES

A _PROFILE_, _BASE_ or _HEAD_ is a file, or *-* for standard input, plain or
compressed with gzip, zstd, xz or bzip2. Several runs may stand in its place: a
directory of profiles, or *{ a b c }* with each brace an argument of its own.
A comparison shows the mean per run, so the sides need not have equally many.

The content decides the format, unless *--input-format* names one of:

@formats@

# VERDICTS

A verdict needs exact counts, such as Valgrind's, or several runs on each side.
What all functions gained or lost together is taken out first.

*regressed*, *improved*
	The change of self cost stands out from the noise.

*suspect*
	It stands out, but the data cannot confirm it.

*moved*
	The cost only changed its name or place.

*no-evidence*
	The data shows no change, which does not prove that there is none.

# COMMANDS

@commands@
# SHARED OPTIONS

Long options cannot be abbreviated. A _REGEX_ is a PCRE2 pattern, and matches
anywhere in a name.
@options@

# EXIT STATUS

*0*
	Done.

*1*
	The gate found a regression.

*2*
	Wrong usage, unreadable input, a failed write, a recorded command that
	failed, or a *--function* that matches nothing.

*3*
	The gate has too few runs or samples to judge.

# ENVIRONMENT

*NO_COLOR*
	If not empty, tables have no colour unless *--color always* is given.

*HOME*
	Binaries are also looked for in perf's build-id cache, _~/.debug_.

*TMPDIR*
	Where temporary files go.

# SEE ALSO

*perf*(1), *valgrind*(1), *dot*(1)

The full manual is in _share/doc/profdiff_ under the installation's prefix.
