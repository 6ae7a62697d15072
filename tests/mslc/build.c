/* What mslc builds that needs no device to judge: reflection, and the shape of its PTX. */
#include "mslc/mslc.h"
#include "mslc/reflection.h"
#include "unit.h"

#include <string.h>

static Arena arena;
static Diagnostics diagnostics;

static bool build(const char *text, MslcTarget target, uint32_t constant_count, Bytes *artifact)
{
    static const uint32_t constants[] = {6, 7};
    MslcRequest request = {
        .source = {"test.metal",
                   arena_format(&arena, "#include <metal_stdlib>\nusing namespace metal;\n%s",
                                text),
                   320, false},
        .entry = "k",
        .constants = constants,
        .constant_count = constant_count,
        .threads = {128, 1, 1},
        .target = target,
        .processor = "sm_90"};
    diagnostics = (Diagnostics){.text.arena = &arena};
    return mslc_build(&arena, &request, artifact, &diagnostics);
}

static const char *ptx_of(const char *statements)
{
    Bytes artifact;
    if (!build(arena_format(&arena,
                            "constant uint a [[function_constant(0)]];\n"
                            "constant uint b [[function_constant(1)]];\n"
                            "constant uint product = a * b;\n"
                            "kernel void k(device uint *out, constant uint &n,\n"
                            "uint t [[thread_index_in_threadgroup]]) { uint v = out[t]; %s }",
                            statements),
               MSLC_TARGET_NVIDIA, 2, &artifact))
        fail_msg("%s", text_string(&diagnostics.text));
    return wire_get_string(&(WireReader){.rest = artifact});
}

static void reflection_describes_the_source(void **state)
{
    (void)state;
    Bytes artifact;
    assert_true(build("constant half scale [[function_constant(9)]];\n"
                      "struct S { float4 a; int b; };\n"
                      "[[kernel, host_name(\"first\"), max_total_threads_per_threadgroup(64)]]\n"
                      "void k(constant S &s [[buffer(2)]], uint t [[thread_position_in_grid]],\n"
                      "       threadgroup short *p) { threadgroup int a[5]; }",
                      MSLC_TARGET_REFLECTION, 0, &artifact));
    MslcReflection reflection;
    assert_true(mslc_reflection_read(&arena, artifact, &reflection));
    assert_int_equal(reflection.constants.count, 1);
    assert_string_equal(reflection.constants.items[0].type, "half");
    assert_int_equal(reflection.constants.items[0].index, 9);
    assert_int_equal(reflection.kernels.count, 1);
    const MslcKernelInfo *kernel = reflection.kernels.items;
    assert_string_equal(kernel->name, "first");
    assert_int_equal(kernel->max_threads, 64);
    assert_int_equal(kernel->threadgroup_bytes, 32);
    assert_int_equal(kernel->arguments.count, 2);
    const MslcArgument *arguments = kernel->arguments.items;
    assert_int_equal(arguments[0].kind, MSLC_ARGUMENT_CONSTANT);
    assert_int_equal(arguments[0].index, 2);
    assert_int_equal(arguments[0].size, 32);
    assert_int_equal(arguments[0].alignment, 16);
    assert_int_equal(arguments[1].kind, MSLC_ARGUMENT_THREADGROUP);

    artifact.size--;
    assert_false(mslc_reflection_read(&arena, artifact, &reflection));
}

static void expect_refusal(const char *text, const char *message)
{
    Bytes artifact;
    assert_false(build(text, MSLC_TARGET_NVIDIA, 0, &artifact));
    assert_non_null(strstr(text_string(&diagnostics.text), message));
}

static void bad_requests_are_named(void **state)
{
    (void)state;
    expect_refusal("kernel void other() {}", "no kernel called 'k'");
    expect_refusal("[[kernel, max_total_threads_per_threadgroup(64)]] void k() {}", "limit is 64");
    expect_refusal("constant uint c [[function_constant(0)]]; kernel void k() {}", "no value");
    expect_refusal("void f() { f(); } kernel void k() { f(); }", "recursion");
}

static void constants_are_folded(void **state)
{
    (void)state;
    assert_non_null(strstr(ptx_of("out[0] = product;"), "], 42;"));
}

/* As on a Mac, a store through one type is taken not to change a value of another. */
static void aliasing_is_by_type(void **state)
{
    (void)state;
    assert_non_null(strstr(
        ptx_of("out[0] = 77; ((device float *)out)[n] = 0; out[1] = out[0] + 1;"), "], 78;"));
}

static void uniform_flow_needs_no_votes(void **state)
{
    (void)state;
    static const char *const uniform[] = {
        "if (t >= n) return; out[t] = simd_sum(v);",
        "for (uint i = 0; i < n; i++) { if (v & 1) out[i] = v; v = simd_sum(v) + t; } out[t] = v;",
        "if (t < 64) v = simd_sum(v); threadgroup_barrier(mem_flags::mem_device); out[t] = v;"};
    for (size_t i = 0; i < COUNT_OF(uniform); i++)
        assert_null(strstr(ptx_of(uniform[i]), "vote"));
    assert_non_null(strstr(ptx_of("if (v & 1) v = simd_sum(v); out[t] = simd_max(v);"), "vote"));
}

static void packed_halves_are_computed_in_pairs(void **state)
{
    (void)state;
    const char *ptx = ptx_of("half x = as_type<half>(ushort(v)), s = as_type<half>(ushort(n));"
                             "half y = as_type<half>(ushort(v >> 16));"
                             "x = fma(x * s, s, 2.0h), y = fma(y * s, s, 3.0h);"
                             "out[t] = as_type<ushort>(x) | uint(as_type<ushort>(y)) << 16;");
    assert_non_null(strstr(ptx, "mul.rn.f16x2"));
    assert_non_null(strstr(ptx, "fma.rn.f16x2"));
    assert_null(strstr(ptx, ".f16 "));
}

static void loops_keep_their_pragmas(void **state)
{
    (void)state;
    const char *ptx = ptx_of("uint i = 0;\n#pragma clang loop unroll(disable)\n"
                             "while (true) { uint next = i + 1; v += v * out[i];"
                             "if (next == n) break; i = next; } out[t] = v;");
    const char *product = strstr(ptx, "mad.lo");
    assert_non_null(product);
    assert_null(strstr(product + 1, "mad.lo"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(reflection_describes_the_source),
                                       cmocka_unit_test(bad_requests_are_named),
                                       cmocka_unit_test(constants_are_folded),
                                       cmocka_unit_test(aliasing_is_by_type),
                                       cmocka_unit_test(uniform_flow_needs_no_votes),
                                       cmocka_unit_test(loops_keep_their_pragmas),
                                       cmocka_unit_test(packed_halves_are_computed_in_pairs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
