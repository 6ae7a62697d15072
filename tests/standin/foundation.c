/* As much of Foundation and IOKit as Metal's interface needs. */
#include "standin/standin.h"

#include "support/text.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    Object base;
    char text[];
} String;

/* An NSNumber, or an NSError, whose description is its first part. */
typedef struct {
    Object base;
    int64_t value;
} Number;

/* What UTF8String gave is of no use once its pool has been popped. */
static void poison(Id string)
{
    char *text = ((String *)string)->text;
    memset(text, '?', strlen(text));
}

static String *string_new_held(const char *text)
{
    size_t size = strlen(text) + 1;
    String *string = object_new_held(CLASS_NSString, sizeof *string + size);
    memcpy(string->text, text, size);
    string->base.destroy = poison;
    return string;
}

Id string_new(const char *text)
{
    Id string = object_autorelease(string_new_held(text));
    object_drop(string);
    return string;
}

const char *string_text(Id string)
{
    return ((String *)object_as(string, CLASS_NSString))->text;
}

static bool is_utf8(const char *text)
{
    for (const uint8_t *byte = (const uint8_t *)text; *byte;) {
        int following = *byte < 0x80   ? 0
                        : *byte < 0xc2 ? -1
                        : *byte < 0xe0 ? 1
                        : *byte < 0xf0 ? 2
                                       : 3;
        for (byte++; following > 0 && (*byte & 0xc0) == 0x80; byte++)
            following--;
        if (following)
            return false;
    }
    return true;
}

Id standin_string_from_utf8(Id self, const char *text)
{
    (void)self;
    REQUIRE(text, "stringWithUTF8String: was given NULL");
    return is_utf8(text) ? string_new(text) : NULL;
}

const char *standin_string_utf8(Id self)
{
    return string_text(string_new(string_text(self)));
}

uint64_t standin_number_value(Id self)
{
    return (uint64_t)((Number *)self)->value;
}

Id error_new(int64_t code, const char *text)
{
    Number *error = object_new_held(CLASS_NSError, sizeof *error);
    error->value = code;
    error->base.parts[0] = &string_new_held(text)->base;
    return &error->base;
}

Id error_report(Id *place, int64_t code, const char *format, ...)
{
    if (!place)
        return NULL;
    Arena arena = {0};
    va_list arguments;
    va_start(arguments, format);
    *place = object_autorelease(error_new(code, arena_vformat(&arena, format, arguments)));
    va_end(arguments);
    object_drop(*place);
    arena_free(&arena);
    return NULL;
}

int64_t standin_error_code(Id self)
{
    return ((Number *)self)->value;
}
Id standin_error_description(Id self)
{
    return object_autorelease(self->parts[0]);
}

/* An array here has one item or none. */
Id array_new(Id item)
{
    Id array = object_new(CLASS_NSArray, sizeof *array);
    object_set_part(array, 0, item);
    return array;
}

Id standin_array_of_one(Id self, Id item)
{
    (void)self;
    Id array = object_new_autoreleased(CLASS_NSArray, sizeof *array);
    object_set_part(array, 0, object_as(item, CLASS_NSObject));
    return array;
}

uint64_t standin_array_count(Id self)
{
    return self->parts[0] != NULL;
}

Id standin_array_item(Id self, uint64_t index)
{
    REQUIRE(index < standin_array_count(self), "NSRangeException: index beyond the array's bounds");
    return self->parts[0];
}

Id standin_url_from_path(Id self, Id path)
{
    (void)self;
    Id url = object_new_autoreleased(CLASS_NSURL, sizeof *url);
    object_set_part(url, 0, object_as(path, CLASS_NSString));
    return url;
}

const char *url_path(Id url)
{
    return string_text(((Id)object_as(url, CLASS_NSURL))->parts[0]);
}

Id standin_process_info(Id self)
{
    (void)self;
    return object_new_autoreleased(CLASS_NSProcessInfo, sizeof(Object));
}

Id standin_process_system_version(Id self)
{
    (void)self;
    char text[64];
    snprintf(text, sizeof text, "Version %u.0 (Build stand-in)", profile()->macos);
    return string_new(text);
}

uint64_t standin_process_physical_memory(Id self)
{
    (void)self;
    return UINT64_C(7) << 30;
}

enum { GPU_ENTRY = 0x1403 };

/* An entry is a port, not an object; this stands for it in the count of leaks. */
static Id open_entry;

Id IORegistryEntryIDMatching(uint64_t identifier)
{
    LOCKED();
    REQUIRE(identifier == standin_device_registry_id(NULL), "no entry has that registry ID");
    return call_fails(__func__, true) ? NULL : object_new(CLASS_NSDictionary, sizeof(Object));
}

uint32_t IOServiceGetMatchingService(uint32_t main_port, Id pattern)
{
    LOCKED();
    REQUIRE(main_port == 0, "the main port is 0");
    standin_release(object_as(pattern, CLASS_NSDictionary));
    if (call_fails(__func__, true))
        return 0;
    open_entry = object_new(CLASS_NSObject, sizeof(Object));
    return GPU_ENTRY;
}

Id IORegistryEntryCreateCFProperty(uint32_t entry, Id key, const void *allocator, uint32_t options)
{
    LOCKED();
    REQUIRE(entry == GPU_ENTRY && open_entry && !allocator && !options, "bad registry entry");
    if (call_fails(__func__, true) || !string_equals(string_text(key), "gpu-core-count") ||
        !profile()->core_count)
        return NULL;
    Number *number = object_new(CLASS_NSNumber, sizeof *number);
    number->value = profile()->core_count;
    return &number->base;
}

int32_t IOObjectRelease(uint32_t entry)
{
    LOCKED();
    REQUIRE(entry == GPU_ENTRY && open_entry, "bad registry entry");
    standin_release(open_entry);
    open_entry = NULL;
    return Mach_KERN_SUCCESS;
}
