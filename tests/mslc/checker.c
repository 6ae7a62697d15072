/* Each rule of the checker refuses its example for the right reason, and accepts a neighbour. */
#include "mslc/mslc.h"
#include "unit.h"

#include <string.h>

#define HEADER                  \
    "#include <metal_stdlib>\n" \
    "using namespace metal; typedef uint __attribute__((may_alias)) word;\n\n"
#define BODY(statements)                                                             \
    "kernel void k(device word *out [[buffer(0)]], constant uint &n [[buffer(1)]], " \
    "uint lane [[thread_index_in_simdgroup]]) {" statements "}"
#define MATMUL(shape, statements)                                           \
    "#include <MetalPerformancePrimitives/MetalPerformancePrimitives.h>\n"  \
    "using namespace mpp::tensor_ops;"                                      \
    "using T = tensor<device half, dextents<int, 2>, tensor_inline>;" BODY( \
        "matmul2d<matmul2d_descriptor(" shape "), execution_simdgroup> op;" statements)
#define COOPERATE                                                                        \
    "auto a = op.get_left_input_cooperative_tensor<half, half, float>();"                \
    "auto b = op.get_right_input_cooperative_tensor<half, half, float>();"               \
    "auto c = op.get_destination_cooperative_tensor<decltype(a), decltype(b), float>();" \
    "op.run(a, b, c);"

typedef struct {
    const char *name;
    enum { APPLE, POLICY } who;
    const char *message, *refused, *accepted;
} Rule;

static const Rule rules[] = {
#define RULE(name, who, message, refused, accepted) {#name, who, message, refused, accepted},
#include "checklist.def"
#undef RULE
};

static Arena arena;

/* Spelling these out here, and not with #define, spares most sources the preprocessor. */
static const char *expand(const char *text)
{
    static const char *const words[][2] = {
        {"RELAXED", "memory_order_relaxed"},
        {"BOTH", "mem_flags::mem_device | mem_flags::mem_threadgroup"}};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        for (const char *at; (at = strstr(text, words[i][0]));)
            text = arena_format(&arena, "%.*s%s%s", (int)(at - text), text, words[i][1],
                                at + strlen(words[i][0]));
    return text;
}

/* `message` is NULL if the source must pass. */
static void expect(const char *text, uint32_t language, bool policy, const char *message)
{
    MslcSource source = {"test.metal", arena_format(&arena, HEADER "%s\n", expand(text)), language,
                         policy};
    Diagnostics diagnostics = {.text.arena = &arena};
    bool passed = mslc_check(&arena, &source, &diagnostics);
    const char *said = text_string(&diagnostics.text);
    if (message ? passed || !strstr(said, message) : !passed)
        fail_msg("%s\nshould give: %s\nbut gave: %s", text, message ? message : "no error", said);
    arena_free(&arena);
}

static void check_rule(void **state)
{
    const Rule *rule = *state;
    expect(rule->refused, 400, rule->who == POLICY, rule->message);
    if (rule->who == POLICY)
        expect(rule->refused, 400, false, NULL);
    expect(rule->accepted, 400, true, NULL);
}

static void newer_features_need_their_version(void **state)
{
    (void)state;
    static const char *const features[][2] = {
        {BODY("atomic_thread_fence(BOTH, RELAXED);"), "atomic_thread_fence"},
        {BODY("coherent device word *p = (coherent device word *)out;"), "Metal 3.2"},
        {BODY("out[0] = [&] { return n; }();"), "Metal 3.2"}};
    for (size_t i = 0; i < COUNT_OF(features); i++) {
        expect(features[i][0], 310, false, features[i][1]);
        expect(features[i][0], 320, false, NULL);
    }
}

static const char *nested(size_t depth)
{
    Text text = {.arena = &arena};
    text_add(&text, "constant int x = ");
    for (size_t i = 0; i <= 2 * depth; i++)
        text_add(&text, i < depth ? "(" : i == depth ? "1" : ")");
    text_add(&text, ";");
    return text_string(&text);
}

static void brackets_have_a_limit(void **state)
{
    (void)state;
    expect(nested(256), 400, false, NULL);
    expect(nested(257), 400, false, "maximum of 256");
    expect(nested(127), 400, true, NULL);
    expect(nested(128), 400, true, "maximum of 127");
}

/* Whatever the damage, the answer is yes, or no with a reason. */
static void damaged_sources_get_an_answer(void **state)
{
    (void)state;
    static const char debris[] = "()[]{}<>,;*&\"'#/\\ 1x";
    uint64_t seed = 1;
    for (int round = 0; round < 100; round++) {
        const char *sound = rules[next_random(&seed) % COUNT_OF(rules)].accepted;
        char *text = arena_format(&arena, HEADER "%s", sound);
        for (int i = 0; i < 2; i++)
            text[strlen(HEADER) + next_random(&seed) % strlen(sound)] =
                debris[next_random(&seed) % (sizeof debris - 1)];
        Diagnostics diagnostics = {.text.arena = &arena};
        bool passed = mslc_check(&arena, &(MslcSource){"a \"b\"\n", text, 400, true}, &diagnostics);
        assert_int_equal(passed, !diagnostics.errors);
        arena_free(&arena);
    }
}

int main(void)
{
    enum { OTHERS = 3 };
    struct CMUnitTest tests[OTHERS + COUNT_OF(rules)] = {
        cmocka_unit_test(newer_features_need_their_version),
        cmocka_unit_test(brackets_have_a_limit), cmocka_unit_test(damaged_sources_get_an_answer)};
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        tests[OTHERS + i] = (struct CMUnitTest){
            .name = rules[i].name, .test_func = check_rule, .initial_state = (void *)&rules[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
