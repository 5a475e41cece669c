/* Recognises the code of a language or of the operating system by the path of its source file or module. */
#ifndef PD_LIBRARY_PATHS_H
#define PD_LIBRARY_PATHS_H

#include "base/text.h"

/* Whether it is a file of an interpreted language. Its functions may have any name, even `malloc`. */
bool pd_path_is_script(struct pd_text path);

/* Whether it is a full path into the language's standard library. Packages that were installed there do not count. */
bool pd_path_in_python_library(struct pd_text path);
bool pd_path_in_ruby_library(struct pd_text path);

/* A header or source of the C, C++ or Rust standard library. */
bool pd_path_in_compiler_library(struct pd_text path);

/* `ext4.ko`, or perf's `[ext4]`. */
bool pd_path_is_kernel_module(struct pd_text path);

#endif
