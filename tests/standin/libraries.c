/* Compiling MSL, which mslc does in Apple's place, and specialising its functions. */
#include "standin/pipelines.h"

#include "image/metallib.h"
#include "service/client.h"
#include "support/file.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    Object base;
    uint32_t language;
    bool safe_math, precise_functions;
} Options;

typedef struct {
    Object base;
    Constants constants;
} ConstantValues;

void standin_options_set_language(Id self, uint64_t version)
{
    static const struct {
        uint64_t version;
        uint32_t language;
        unsigned macos;
    } known[] = {{MTLLanguageVersion3_1, 310, 14},
                 {MTLLanguageVersion3_2, 320, 15},
                 {MTLLanguageVersion4_0, 400, 26}};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (known[i].version == version) {
            REQUIRE(known[i].macos <= profile()->macos, "the language version is above macOS %u's",
                    profile()->macos);
            ((Options *)self)->language = known[i].language;
            return;
        }
    }
    misuse("%" PRIu64 " is no MTLLanguageVersion that the stand-in knows", version);
}

void standin_options_set_fast_math(Id self, bool fast)
{
    ((Options *)self)->safe_math = ((Options *)self)->precise_functions = !fast;
}

void standin_options_set_math_mode(Id self, int64_t mode)
{
    REQUIRE(mode >= MTLMathModeSafe && mode <= MTLMathModeFast, "%" PRId64 " is no MTLMathMode",
            mode);
    ((Options *)self)->safe_math = mode == MTLMathModeSafe;
}

void standin_options_set_math_functions(Id self, int64_t functions)
{
    REQUIRE(functions == MTLMathFloatingPointFunctionsFast ||
                functions == MTLMathFloatingPointFunctionsPrecise,
            "%" PRId64 " is no MTLMathFloatingPointFunctions", functions);
    ((Options *)self)->precise_functions = functions == MTLMathFloatingPointFunctionsPrecise;
}

/* cupel only asks whether this exists. */
void standin_options_set_required_threads(Id self, MTLSize threads)
{
    (void)self, (void)threads;
    misuse("the stand-in does not model required threads");
}

static bool reflect(Library *library, Diagnostics *diagnostics)
{
    MslcRequest request = {
        .source = library->source, .entry = "", .target = MSLC_TARGET_REFLECTION, .processor = ""};
    Arena *arena = &library->base.arena;
    Bytes artifact;
    bool cached;
    pthread_mutex_unlock(&standin_lock);
    bool built = service_build(arena, &request, &artifact, &cached, diagnostics);
    pthread_mutex_lock(&standin_lock);
    return built && mslc_reflection_read(arena, artifact, &library->reflection);
}

Id standin_device_new_library(Id self, Id source, Id options, Id *error)
{
    (void)self;
    const Options *chosen = object_as(options, CLASS_MTLCompileOptions);
    REQUIRE(chosen->language, "no language version was set, so it would follow the program's SDK");
    Library *library = object_new(CLASS_MTLLibrary, sizeof *library);
    Arena *arena = &library->base.arena;
    library->source = (MslcSource){.name = "program_source",
                                   .text = arena_string(arena, string_text(source)),
                                   .language = chosen->language};
    library->fast_math = !chosen->safe_math || !chosen->precise_functions;
    if (library->fast_math)
        call_fails("libraries with fast math", false);

    Diagnostics diagnostics = {.text.arena = arena};
    if (reflect(library, &diagnostics)) {
        /* Any compile may warn, and a caller must not take that for failure. */
        error_report(error, MTLLibraryErrorCompileWarning, "Compilation succeeded with warnings");
        return &library->base;
    }
    error_report(error, MTLLibraryErrorCompileFailure, "%s", text_string(&diagnostics.text));
    standin_release(&library->base);
    return NULL;
}

static void drop_modules(Id self)
{
    FOR_EACH (module, ((Library *)self)->modules)
        object_drop(*module);
}

/* The stand-in for xcrun writes a line with the math mode, and then the source, for bitcode. */
static Id load_module(const MetallibFunction *function)
{
    Bytes bitcode;
    REQUIRE(function->hash_verifies && metallib_bitcode(function->module, &bitcode),
            "the module of %s is damaged", function->name);
    Library *module = object_new_held(CLASS_MTLLibrary, sizeof *module);
    Arena *arena = &module->base.arena;
    const char *text = arena_copy(arena, bitcode.data + 4, bitcode.size - 4);
    REQUIRE(strchr(text, '\n'), "the stand-in runs no real AIR");
    module->source =
        (MslcSource){.name = "program_source",
                     .text = strchr(text, '\n') + 1,
                     .language = function->language[0] * 100 + function->language[1] * 10};
    module->fast_math = !string_starts_with(text, "safe\n");
    if (module->fast_math)
        call_fails("libraries with fast math", false);
    Diagnostics diagnostics = {.text.arena = arena};
    REQUIRE(reflect(module, &diagnostics), "%s", text_string(&diagnostics.text));
    return &module->base;
}

Id standin_device_load_library(Id self, Id url, Id *error)
{
    (void)self;
    Library *library = object_new_autoreleased(CLASS_MTLLibrary, sizeof *library);
    Arena *arena = &library->base.arena;
    Bytes contents;
    if (!file_read(arena, url_path(url), &contents))
        return error_report(error, MTLLibraryErrorFileNotFound, "library not found");
    Diagnostics diagnostics = {.text.arena = arena};
    MetallibFile file;
    REQUIRE(metallib_read(arena, url_path(url), contents, &file, &diagnostics), "%s",
            text_string(&diagnostics.text));
    library->base.destroy = drop_modules;
    FOR_EACH (each, file.libraries) {
        if (each->system[0] > profile()->macos)
            return error_report(error, MTLLibraryErrorUnsupported,
                                "This library's deployment target is not supported on this OS");
        FOR_EACH (function, each->functions)
            LIST_PUSH(arena, &library->modules, load_module(function));
    }
    return standin_retain(&library->base);
}

/* The library itself, unless one of its modules has the function. */
static Id module_with(Id self, Id name)
{
    FOR_EACH (module, ((Library *)self)->modules)
        FOR_EACH (kernel, ((Library *)*module)->reflection.kernels)
            if (string_equals(kernel->name, string_text(name)))
                return *module;
    return self;
}

void standin_constants_set(Id self, const void *value, uint64_t type, uint64_t index)
{
    Constants *constants = &((ConstantValues *)self)->constants;
    REQUIRE(type == MTLDataTypeUInt && index < MOST_CONSTANTS,
            "the stand-in takes only uint function constants, below index %d", MOST_CONSTANTS);
    memcpy(&constants->values[index], value, sizeof(uint32_t));
    constants->given |= UINT64_C(1) << index;
}

Id standin_library_new_plain_function(Id self, Id name)
{
    self = module_with(self, name);
    const Library *library = (Library *)self;
    FOR_EACH (kernel, library->reflection.kernels) {
        if (string_equals(kernel->name, string_text(name))) {
            Function *function = object_new(CLASS_MTLFunction, sizeof *function);
            function->kernel = kernel;
            function->specialised = !library->reflection.constants.count;
            object_set_part(function, 0, self);
            return &function->base;
        }
    }
    return NULL;
}

Id standin_library_new_function(Id self, Id name, Id values, Id *error)
{
    self = module_with(self, name);
    const ConstantValues *given = object_as(values, CLASS_MTLFunctionConstantValues);
    FOR_EACH (constant, ((Library *)self)->reflection.constants) {
        if (constant->index >= MOST_CONSTANTS || !(given->constants.given >> constant->index & 1))
            return error_report(error, MTLLibraryErrorCompileFailure,
                                "function constant %s has no value", constant->name);
        if (!string_equals(constant->type, "uint"))
            return error_report(error, MTLLibraryErrorCompileFailure,
                                "Constant %s (%u) is of type %s but value found has type "
                                "MTLDataTypeUInt",
                                constant->name, constant->index, constant->type);
    }
    Function *function = (Function *)standin_library_new_plain_function(self, name);
    if (!function)
        return error_report(error, MTLLibraryErrorFunctionNotFound,
                            "Function %s was not found in the library", string_text(name));
    function->constants = given->constants;
    function->specialised = true;
    return &function->base;
}
