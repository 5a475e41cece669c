# fish completion for profdiff. Operands are files, which fish offers by itself.

# Without a command's name, the command is diff.
function __profdiff_runs
    set -l name (commandline -opc)[2]
    contains -- "$name" $__profdiff_commands help; or set name diff
    test $name = $argv[1]
end

function __profdiff_wants_command
    set -l words (commandline -opc)
    contains -- "$words[2..-1]" '' help
end

function __profdiff_is_past_options
    contains -- -- (commandline -opc)
end

function __profdiff_program
    set -l words (commandline -opc)
    set -e words[1..(contains -i -- -- $words)]
    complete -C (string join -- ' ' (string escape -- $words) (commandline -ct) | string collect -a)
end

complete -c profdiff -n 'test (count (commandline -opc)) = 1' -a help -d 'Explain a command'
complete -c profdiff -n 'test (count (commandline -opc)) = 1' -l version -d 'Show the version'

# @fish-tables@
