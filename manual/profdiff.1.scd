profdiff(1)

# NAME

profdiff - compare profiles, and tell change from noise

# SYNOPSIS

*profdiff* _BASE_ _HEAD_ [_OPTION_...]++
*profdiff* _COMMAND_ [_OPTION_...] [_OPERAND_...]++
*profdiff help* [_COMMAND_]++
*profdiff --version*

# DESCRIPTION

*profdiff* reads the output of common profilers. It tells you what got slower,
by how much, where in your code, and whether the change is real. _BASE_ is the
profile from before a change, and _HEAD_ is the one from after it.

Without a command, *profdiff* runs *diff*. If _BASE_ has the name of a command,
write it as a path, such as *./top*.

A comparison starts with the *causes*: the functions in your own code that
explain the change. Cost in the system's libraries or in the language's runtime
counts for your function that called them. A table of functions follows. A
function's *self* cost arose in the function itself. Its *total* also includes
all that it calls, and counts a recursive function once.

Results go to standard output, or to the file that *--output* names. Warnings,
errors and progress go to standard error.

# PROFILES

A _PROFILE_, _BASE_ or _HEAD_ is a file, or *-* for standard input. It may be
compressed with gzip, zstd, xz or bzip2. It may also be an *http://* or
*https://* address, which *profdiff* fetches.

To give several runs of the same program, name a directory of profiles, or write
*{ a b c }* with each brace as an argument of its own. *store:*_KEY_*=*_VALUE_
stands for runs that *profdiff store* has kept. A comparison shows the mean per
run, so the two sides can have different numbers of runs.

*profdiff* detects the format from the content. *--input-format* overrides that
with one of these names:

@formats@

# VERDICTS

Each cause, each function and the whole run get a verdict. That needs several
runs on each side, or one run of exact counts such as Valgrind's. Before it
judges causes and functions, *profdiff* takes out what all functions gained or
lost together, since that usually comes from the machine's speed.

*regressed*, *improved*
	The change is too large to be noise, and large enough to matter.

*suspect*
	The change stands out, but these runs cannot confirm it.

*moved*
	The same cost now appears under another name, because a function was
	renamed, inlined or split.

*no-evidence*
	The change is within the noise, or too small to count. That does not
	prove that nothing changed.

# COMMANDS

@commands@
# SHARED OPTIONS

Long options cannot be abbreviated. A _REGEX_ is a PCRE2 pattern, and matches
anywhere in a name.
@options@

# EXIT STATUS

*0*
	The command did its work. For a gate, the check passed.

*1*
	*check* or *--check* found a regression.

*2*
	An error: wrong usage, unreadable input, a failed write, a recorded
	command that failed, or a *--function* that matches nothing.

*3*
	The data are too few or too noisy for the gate to pass or fail, or
	*bisect* cannot name a commit.

# ENVIRONMENT

*NO_COLOR*
	If it is not empty, tables have no colour unless you give *--color always*.

*PROFDIFF_STORE*
	The store to use when *--store* is not given. The default is _.profdiff.db_.

*CLICKHOUSE_USER*, *CLICKHOUSE_PASSWORD*
	The user and password for a store in ClickHouse. They can also come from
	_~/.netrc_.

*SSL_CERT_FILE*
	A file of certificate authorities to trust in place of the system's.

*HOME*
	*profdiff* also looks for binaries in perf's build-id cache, _~/.debug_.

*TMPDIR*
	The directory for temporary files, such as raw profiles and git worktrees.

# SEE ALSO

*perf*(1), *valgrind*(1), *dot*(1)

The full manual is in _share/doc/profdiff_ under the installation's prefix.
