#include "driver/mend/mend.h"
#include "support/text.h"
#include "unit.h"

#include <stdlib.h>
#include <string.h>

#define DEVICE "__attribute__((device)) "

static void valid_source_is_left_alone(void **state)
{
    (void)state;
    static const char *const sources[] = {
        "template <> bool operator<<<A<B<int>>>(A<B<int>>, int);",
        "void f() { k<<<dim3{1, 2}, 3, 0, {}>>>(\"<< <{1}, 2>>>(\"); }",
        "const char *text = R\"x(k << <1, 1>> >(); )\" )x\";",
        "void f(int x) { asm(\"bswap %k0\" : \"+r\"(x)); asm(\"mov.u32 %r, 1;\"); }",
        "void f() {\n#pragma unroll\n#pragma nv_diag_suppress 1\nfor (;;); }",
        DEVICE "int f(float); int f(int) { return 0; }",
        "struct A { " DEVICE "int get(); }; struct B { int get(); }; int B::get() { return 0; }",
        "namespace a { " DEVICE "int f(); } namespace b { int f() { return 0; } }",
        "# 1 \"x.h\" 3\n" DEVICE "int abs(int);\n# 2 \"a.cu\"\nint abs(int x) { return x; }",
    };
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        const char *mended = mend_tokens(&arena, sources[i]);
        assert_string_equal(mended ? mended : sources[i], sources[i]);
    }
    arena_free(&arena);
}

static void deduction_guides_lose_a_lone_execution_space(void **state)
{
    (void)state;
    Arena arena = {0};
    const char *mended = mend_tokens(&arena, "template <class T> " DEVICE "A(B<T>) -> A<T>;");
    assert_non_null(mended);
    assert_null(strstr(mended, "device"));
    assert_null(mend_tokens(&arena, "__attribute__((host)) " DEVICE "A(int) -> A<int>;"));
    assert_null(mend_tokens(&arena, DEVICE "auto make(int) -> A<int>;"));
    arena_free(&arena);
}

static void definitions_inherit_execution_spaces(void **state)
{
    (void)state;
    static const struct {
        const char *declaration, *head, *definition;
    } cases[] = {
        {DEVICE "int f(const A<int, 2> &, unsigned int = 1);", "",
         "int f(const A<int, 2> &a, unsigned int n) { return n; }"},
        {"template <class T> struct A { public: " DEVICE "T operator()(T) const; };",
         "template <class T> ", "T A<T>::operator()(T x) const { return x; }"},
        {"struct A { " DEVICE "~A(); A(); };", "", "A::~A() {}"},
        {"extern \"C\" { " DEVICE "void f(); }", "", "void f() {}"},
    };
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *start = arena_format(&arena, "%s %s", cases[i].declaration, cases[i].head);
        const char *mended =
            mend_tokens(&arena, arena_format(&arena, "%s%s", start, cases[i].definition));
        assert_non_null(mended);
        assert_string_equal(mended,
                            arena_format(&arena, "%s" DEVICE "%s", start, cases[i].definition));
    }
    arena_free(&arena);
}

static size_t count_lines(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

static void any_text_keeps_its_lines(void **state)
{
    (void)state;
    // clang-format off
    static const char *const pieces[] = {
        "(", ")", "[", "]", "{", "}", "<", ">", "<< <", ">>>", ";", ",", ":", "::", "=", ".", "~",
        "\n", "\"", "'", "x", "0", "asm", "\"%a;\"", "template", "template <", "operator", "struct",
        "namespace", "extern", "static", "default", "alignas", "\n#pragma unroll\n", "__attribute__",
        "__attribute__((shared))", "__attribute__((device))", "__attribute__((global))",
        "\n# 1 \"a\" 3\n"};
    static const char *const errors[] = {
        "use 'template' keyword to treat 'x' as", "missing 'typename' prior to dependent type",
        "missing 'template' keyword prior to dependent template name 'x'", "cannot be 'extern'",
        "are not allowed on non-static local variables", "an attribute list cannot appear here",
        "initialization is not supported for __shared__ variables", "; must be positive",
        "variable-sized object may not be initialized"};
    // clang-format on
    unsigned seed = 7, mended_count = 0;
    for (int trial = 0; trial < 30000; trial++) {
        Arena arena = {0};
        Text text = {.arena = &arena};
        for (int count = rand_r(&seed) % 24; count > 0; count--)
            text_format(&text, "%s ", pieces[rand_r(&seed) % COUNT_OF(pieces)]);
        const char *log = arena_format(&arena, "a.cui:1:%d: error: %s", rand_r(&seed) % 60,
                                       errors[trial % COUNT_OF(errors)]);
        const char *source = text_string(&text);
        const char *results[] = {mend_tokens(&arena, source), mend_host_side(&arena, source),
                                 mend_errors(&arena, source, log)};
        for (size_t i = 0; i < COUNT_OF(results); i++) {
            mended_count += results[i] != NULL;
            assert_int_equal(count_lines(results[i] ? results[i] : source), count_lines(source));
        }
        arena_free(&arena);
    }
    assert_true(mended_count > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(valid_source_is_left_alone),
        cmocka_unit_test(deduction_guides_lose_a_lone_execution_space),
        cmocka_unit_test(definitions_inherit_execution_spaces),
        cmocka_unit_test(any_text_keeps_its_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
