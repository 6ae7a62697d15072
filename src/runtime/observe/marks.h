/* Which bytes of an extent have been written. Each range lies within its extent. None of these
 * needs a lock. */
#ifndef CUPEL_RUNTIME_OBSERVE_MARKS_H
#define CUPEL_RUNTIME_OBSERVE_MARKS_H

#include "runtime/observe/shadow.h"

/* The length of Extent.written. */
size_t extent_mark_words(const Extent *extent);

/* Whether any of the bytes has been. */
bool extent_has_written(const Extent *extent, uint64_t address, uint64_t size);
void extent_write(Extent *extent, uint64_t address, uint64_t size);

/* These two are for an extent that has marks. `source` may have none, or be NULL. */
void extent_mark(Extent *extent, uint64_t address, uint64_t size, bool written);
void extent_copy_marks(Extent *target, uint64_t to, const Extent *source, uint64_t from,
                       uint64_t size);

#endif
