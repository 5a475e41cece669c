/* The parts of the manual page and of the completions that come from the commands' tables. Each goes to standard
 * output, in the language of its template. */
#ifndef PD_MANUAL_PARTS_H
#define PD_MANUAL_PARTS_H

void pd_write_page_commands(void);
void pd_write_page_options(void);
void pd_write_page_formats(void);

void pd_write_bash_tables(void);
void pd_write_zsh_tables(void);
void pd_write_fish_tables(void);

#endif
