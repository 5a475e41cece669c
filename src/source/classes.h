/* Finds the source of JVM classes. A profile gives the class `shop.Cart` the path `shop/Cart.java`, but that is only a
 * convention. The class may be declared in another class's file, or be written in Kotlin, Scala or Groovy. Such a file
 * is found by searching its text. */
#ifndef PD_SOURCE_CLASSES_H
#define PD_SOURCE_CLASSES_H

#include "source/endings.h"

/* If `named` has any classes, adds patterns such as `*.java` to the names for pd_source_tree_list. */
void pd_name_class_files(const pd_named_files *named, struct pd_table *names);

/* After pd_match_endings: adds the files that may hold the classes that it did not find. */
void pd_list_class_candidates(const struct pd_source_tree *tree, const pd_named_files *named, pd_ids *files);

/* Call this once the candidates have been read. If some classes were found, those of a project in which none was found
 * are marked as library code. */
void pd_match_classes(const struct pd_source_tree *tree, pd_named_files *named);

#endif
