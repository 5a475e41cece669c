/* The source of JVM classes. A profile gives the class `shop.Cart` the path `shop/Cart.java`, which is only a
 * convention: the class may share another's file, or be written in Kotlin, Scala or Groovy. Such a file is found by its
 * text. */
#ifndef PD_SOURCE_CLASSES_H
#define PD_SOURCE_CLASSES_H

#include "source/endings.h"

/* Adds to the names for pd_source_tree_list what the classes among `named` need. */
void pd_name_class_files(const pd_named_files *named, struct pd_table *names);

/* After pd_match_endings: adds the files that may hold the classes that it did not find. */
void pd_list_class_candidates(const struct pd_source_tree *tree, const pd_named_files *named, pd_ids *files);

/* Once those are read. A class that is still missing, with all others of its project, is marked as a library's. */
void pd_match_classes(const struct pd_source_tree *tree, pd_named_files *named);

#endif
