/* What the path of a source file or module tells of whose it is. */
#ifndef PD_LIBRARY_PATHS_H
#define PD_LIBRARY_PATHS_H

#include "base/text.h"

/* A file of an interpreted language, whose functions may have any name, such as `malloc`. */
bool pd_path_is_script(struct pd_text path);

/* Under the full path of that standard library, and not among the packages installed there. */
bool pd_path_in_python_library(struct pd_text path);
bool pd_path_in_ruby_library(struct pd_text path);

/* A header or source of the C, C++ or Rust standard library. */
bool pd_path_in_compiler_library(struct pd_text path);

/* `ext4.ko`, or perf's `[ext4]`. */
bool pd_path_is_kernel_module(struct pd_text path);

#endif
