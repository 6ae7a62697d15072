/* How units and images record, inside their bitcode, what LLVM has no words for. These names are
 * part of the stored formats. */
#ifndef CUPEL_COMPILER_STORED_H
#define CUPEL_COMPILER_STORED_H

/* Named metadata with one node for each unit: format version, architecture, ImageFlag bits. */
#define UNIT_METADATA "cupel.unit"
enum { UNIT_VERSION = 1 };
/* The section of a __managed__ variable. */
#define MANAGED_SECTION "cupel.managed"
/* An array of every function whose address is taken, and the attribute that holds that address. */
#define FUNCTION_TABLE "cupel.functions"
#define ADDRESS_ATTRIBUTE "cupel-address"
/* A kernel's attribute, "LINE:FILE", for messages at its launch. */
#define LOCATION_ATTRIBUTE "cupel-location"
/* Under -G: a call before each line, and one that takes each variable's address and whose metadata
 * is that variable's description. */
#define STATEMENT_MARKER "__cupel_debug_statement"
#define VARIABLE_MARKER "__cupel_debug_variable"
#define VARIABLE_METADATA "cupel.variable"

#endif
