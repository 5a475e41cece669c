/* Help, written from the commands' tables. */
#ifndef PD_HELP_H
#define PD_HELP_H

#include <stdio.h>

#include "cli/command.h"

void pd_write_overview(FILE *out);
void pd_write_command_help(FILE *out, const struct pd_command *command);

#endif
