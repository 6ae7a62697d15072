/* Kernels that each try one promise of the CPU device. */
#include "cpu/run.h"
#include "device/cpu/guard.h"
#include "mslc/request.h"
#include "support/text.h"
#include "unit.h"

#include <math.h>
#include <signal.h>
#include <string.h>

static Arena arena;

/* The body sees `out`, `in`, the thread `t` and the group `g`. */
static TestLaunch kernel(const char *type, const char *helpers, const char *body, uint32_t threads,
                         void *out, const void *in)
{
    const char *source = arena_format(
        &arena,
        "#include <metal_stdlib>\nusing namespace metal;\n%s\n"
        "kernel void test(device %s *out [[buffer(0)]], device %s *in [[buffer(1)]],\n"
        "    uint t [[thread_index_in_threadgroup]], uint g [[threadgroup_position_in_grid]]) {\n"
        "%s\n}\n",
        helpers, type, type, body);
    return (TestLaunch){.source = source, .threads = {threads}, .buffers = {out, in}};
}

static void run(TestLaunch launch)
{
    assert_int_equal(run_kernel(&launch), DEVICE_OK);
}

static DeviceStatus status_of(const char *body)
{
    static _Alignas(16) uint32_t words[256] = {1, 1 << 28};
    TestLaunch launch = kernel("uint", "", body, 64, words + 2, words);
    return run_kernel(&launch);
}

static void bad_addresses_are_errors(void **state)
{
    (void)state;
    assert_int_equal(status_of("*(device uint *)ulong(in[0] * 8) = t;"), DEVICE_ILLEGAL_ADDRESS);
    assert_int_equal(status_of("threadgroup uint a[64]; a[t] = t; out[t] = a[t + in[1]];"),
                     DEVICE_ILLEGAL_ADDRESS);
    assert_int_equal(status_of("out[t] = ((device uint *)((device uchar *)in + in[0]))[t];"),
                     DEVICE_MISALIGNED_ADDRESS);
    assert_int_equal(status_of("((device uint4 *)out)[t / 2] = uint4(t);"),
                     DEVICE_MISALIGNED_ADDRESS);
    assert_int_equal(status_of("if (t % 4 == 0) *(device uint *)((device uchar *)out + t) = 0;"),
                     DEVICE_OK);
}

static void inactive_lanes_touch_no_memory(void **state)
{
    (void)state;
    assert_int_equal(status_of("if (t < 16) out[t] = in[(t & 15) + ulong(t >> 4) * in[1] * 4096];"),
                     DEVICE_OK);
    assert_int_equal(status_of("if (t < 16) out[t] = in[ulong(t >> 4) * in[1] * 4096];"),
                     DEVICE_OK);
}

static void division_never_traps(void **state)
{
    (void)state;
    assert_int_equal(status_of("uint zero = in[0] - 1; int lowest = int(in[1] * 8);\n"
                               "out[t] = 7 / zero + t % zero + uint(lowest / int(zero - 1)) +\n"
                               "    uint((ulong(t) << 40) / ulong(zero * t));"),
                     DEVICE_OK);
}

static sigjmp_buf after_signal;

static void catch_signal(int number)
{
    siglongjmp(after_signal, number);
}

static void other_faults_reach_the_programs_handler(void **state)
{
    (void)state;
    void (*previous)(int) = signal(SIGSEGV, catch_signal);
    cpu_guard_install();
    int caught = sigsetjmp(after_signal, 1);
    if (!caught)
        raise(SIGSEGV);
    cpu_guard_remove();
    assert_ptr_equal(signal(SIGSEGV, previous), catch_signal);
    assert_int_equal(caught, SIGSEGV);
}

static const char wait_for[] =
    "__attribute__((noinline)) static void wait_for(device uint *flag, uint value) {\n"
    "    while (atomic_load_explicit((device atomic_uint *)flag, memory_order_relaxed) != value) "
    "{}\n"
    "}\n"
    "static void publish(device uint *flag, uint value) {\n"
    "    atomic_store_explicit((device atomic_uint *)flag, value, memory_order_relaxed);\n"
    "}\n";

static void a_warp_can_wait_for_a_later_one(void **state)
{
    (void)state;
    uint32_t out[1] = {0};
    run(kernel("uint", wait_for,
               "if (t % 32 == 0) { wait_for(out, 3 - t / 32); publish(out, 4 - t / 32); }\n"
               "threadgroup_barrier(mem_flags::mem_device);\n"
               "if (t == 127) out[0] *= 10;",
               128, out, NULL));
    assert_int_equal(out[0], 40);
}

static void a_group_can_wait_for_one_that_has_not_started(void **state)
{
    (void)state;
    uint32_t out[1] = {0};
    TestLaunch launch =
        kernel("uint", wait_for, "wait_for(out, 4 - g); publish(out, 5 - g);", 1, out, NULL);
    launch.groups = 5;
    run(launch);
    assert_int_equal(out[0], 5);
}

static void a_barrier_waits_for_what_leaving_threads_write(void **state)
{
    (void)state;
    uint32_t out[64] = {0};
    run(kernel("uint", "",
               "threadgroup uint board[64];\n"
               "if (t % 2 == 0) {\n"
               "    threadgroup_barrier(mem_flags::mem_threadgroup);\n"
               "    out[t] = board[63 - t];\n"
               "} else { board[t] = t; }",
               64, out, NULL));
    for (uint32_t t = 0; t < 64; t += 2)
        assert_int_equal(out[t], 63 - t);
}

static void thread_memory_holds_every_width(void **state)
{
    (void)state;
    uint64_t out[40], in[1] = {1};
    run(kernel("ulong",
               "__attribute__((noinline)) static void poke(thread uchar *bytes, uint at) {\n"
               "    bytes[at] = 0xee;\n"
               "}",
               "ulong own[4];\n"
               "for (uint i = 0; i < 4; i++) own[i] = 0x0102030405060708ul * (i + 1) + t;\n"
               "poke((thread uchar *)ulong(own), t % 32);\n"
               "out[t] = own[(t / 8 + in[0] - 1) % 4];",
               40, out, in));
    for (uint64_t t = 0; t < 40; t++) {
        uint64_t expected = 0x0102030405060708U * (t / 8 % 4 + 1) + t;
        ((uint8_t *)&expected)[t % 8] = 0xee;
        assert_int_equal(out[t], expected);
    }
}

static void matrices_multiply(void **state)
{
    (void)state;
    float in[128], out[64];
    for (int i = 0; i < 128; i++)
        in[i] = (float)(i * 7 % 23 - 11);
    run(kernel("float", "",
               "simdgroup_float8x8 a, b, c;\n"
               "simdgroup_load(a, in, 8); simdgroup_load(b, in + 64, 8);\n"
               "simdgroup_multiply_accumulate(c, a, b, a);\n"
               "simdgroup_store(c, out, 8);",
               32, out, in));
    for (int i = 0; i < 64; i++) {
        float expected = in[i];
        for (int k = 0; k < 8; k++)
            expected += in[i / 8 * 8 + k] * in[64 + k * 8 + i % 8];
        assert_true(out[i] == expected);
    }
}

static double ulps(float value, double exact)
{
    float rounded = (float)exact;
    if (value == rounded || (isnan(value) && isnan(rounded)))
        return 0;
    return fabs(value - exact) / (nextafterf(fabsf(rounded), INFINITY) - fabsf(rounded));
}

static void fast_functions_keep_their_bounds(void **state)
{
    (void)state;
    enum { COUNT = 1 << 16 };
    static float in[COUNT] = {0, -0.0F, INFINITY, -INFINITY, NAN, 1, 0x1p-149F, 128}, out[COUNT][6];
    uint64_t seed = 7;
    for (size_t i = 8; i < COUNT; i++) {
        uint32_t bits = (uint32_t)next_random(&seed);
        memcpy(&in[i], &bits, sizeof bits);
        if (i % 2)
            in[i] = (float)(int32_t)bits * (i % 4 == 1 ? 0x1p-29F : 0x1p-23F);
    }
    TestLaunch launch = kernel("float", "",
                               "float x = in[g * 256 + t]; out += (g * 256 + t) * 6;\n"
                               "out[0] = precise::rsqrt(x), out[1] = fast::rsqrt(x);\n"
                               "out[2] = fast::exp2(x), out[3] = fast::log2(x);\n"
                               "out[4] = fast::sin(x), out[5] = fast::cos(x);",
                               256, out, in);
    launch.groups = COUNT / 256;
    run(launch);
    for (size_t i = 0; i < COUNT; i++) {
        double x = in[i];
        assert_true(ulps(out[i][0], 1 / sqrt(x)) == 0);
        assert_true(ulps(out[i][1], 1 / sqrt(x)) <= 2);
        assert_true(ulps(out[i][2], exp2(x)) <= 2);
        assert_true(ulps(out[i][3], log2(x)) <= 2 ||
                    (x >= 0.5 && x <= 2 && fabs(out[i][3] - log2(x)) <= 0x1p-22));
        if (fabs(x) <= 256) {
            assert_true(fabs(out[i][4] - sin(x)) <= 0x1p-22);
            assert_true(fabs(out[i][5] - cos(x)) <= 0x1p-22);
        }
    }
}

static void only_float_subnormals_flush_and_only_on_request(void **state)
{
    (void)state;
    for (uint32_t flush = 0; flush < 2; flush++) {
        uint32_t in[2] = {3, 3}, out[2];
        TestLaunch launch = kernel("uint", "",
                                   "out[0] = as_type<uint>(as_type<float>(in[0]) * 2.0f);\n"
                                   "out[1] = as_type<ushort>(as_type<half>(ushort(in[1])) * 2.0h);",
                                   1, out, in);
        launch.flags = flush ? MSLC_FLUSH_SUBNORMALS : 0;
        run(launch);
        assert_int_equal(out[0], flush ? 0 : 6);
        assert_int_equal(out[1], 6);
    }
}

/* 1025 * 1.5 is halfway between two halves, and the tiny addend decides which one wins. */
static void half_fma_rounds_once(void **state)
{
    (void)state;
    uint16_t in[3] = {0x6401, 0x3e00, 0x8001}, out[1];
    run(kernel("half", "", "out[t] = fma(in[t], in[t + 1], in[t + 2]);", 1, out, in));
    assert_int_equal(out[0], 0x6601);
}

static void binary64_routines_bind_unless_emulated(void **state)
{
    (void)state;
    static const char routine[] =
        "namespace cu { __attribute__((noinline)) static ulong f64_add(ulong a, ulong b) {\n"
        "    return a & b;\n"
        "} }";
    for (uint32_t emulate = 0; emulate < 2; emulate++) {
        double in[2] = {1, 1}, out[1];
        TestLaunch launch =
            kernel("ulong", routine, "out[t] = cu::f64_add(in[t], in[t + 1]);", 1, out, in);
        launch.flags = emulate ? MSLC_EMULATE_FP64 : 0;
        run(launch);
        assert_true(out[0] == (emulate ? 1 : 2));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_addresses_are_errors),
        cmocka_unit_test(inactive_lanes_touch_no_memory),
        cmocka_unit_test(division_never_traps),
        cmocka_unit_test(other_faults_reach_the_programs_handler),
        cmocka_unit_test(a_warp_can_wait_for_a_later_one),
        cmocka_unit_test(a_group_can_wait_for_one_that_has_not_started),
        cmocka_unit_test(a_barrier_waits_for_what_leaving_threads_write),
        cmocka_unit_test(thread_memory_holds_every_width),
        cmocka_unit_test(matrices_multiply),
        cmocka_unit_test(fast_functions_keep_their_bounds),
        cmocka_unit_test(only_float_subnormals_flush_and_only_on_request),
        cmocka_unit_test(half_fma_rounds_once),
        cmocka_unit_test(binary64_routines_bind_unless_emulated),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
