#compdef profdiff

# _profdiff_options sets variables of its caller.
# @zsh-tables@

local name=diff runs_program=
local -a specs

if ((CURRENT == 2)) && [[ $PREFIX != -* ]]; then
    subcommands+=('help:Explain a command')
    _alternative 'commands:command:{_describe command subcommands}' 'files:profile:_files'
    return
elif [[ $words[2] == help ]]; then
    ((CURRENT == 3)) && _describe command subcommands
    return
elif ((CURRENT > 2 && $subcommands[(I)${(b)words[2]}:*])); then
    name=$words[2]
    shift words
    ((CURRENT--))
    _profdiff_options $name
else
    _profdiff_options $name
    ((CURRENT > 2)) || specs+=('--version[Show the version]')
fi

if [[ -n $runs_program ]]; then
    _arguments -s -S $specs '(-)1:program:_command_names -e' '*::argument:_normal'
else
    _arguments -s -S $specs '*:profile:_files'
fi
