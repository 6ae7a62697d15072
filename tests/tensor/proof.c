/* The proof can fail: each test spoils a rewrite of product.cu just before the proof sees it. */
#include "unit.h"

#include "compiler/tensor/rewrite.h"
#include "compiler/tensor/slices.h"
#include "support/file.h"
#include "support/process.h"

#include <string.h>

/* The operands of an f16 matmul2d. */
enum { LEFT = 0, RIGHT = 4, ADDENDS = 12 };

typedef struct {
    Compilation compilation; /* just enough of one to build with */
    Claims *claims;
} Scene;

typedef struct {
    bool of_products; /* or else of loads */
    void (*spoil)(Scene *scene);
    const char *objection;
} Sabotage;

static Arena arena;
static Image image;
static const Sabotage *sabotage;

const char *refute_for_real(Facts *facts, const Claims *claims);

const char *refute(Facts *facts, const Claims *claims)
{
    LLVMValueRef old = claims->replacements.items[0].old;
    if (sabotage->spoil && sabotage->of_products == (slice_of(old).call != NULL)) {
        LLVMContextRef context = LLVMGetValueContext(old);
        Scene scene = {{.scratch = facts->arena,
                        .context = context,
                        .module = LLVMGetGlobalParent(ir_parent_function(old)),
                        .builder = LLVMCreateBuilderInContext(context),
                        .i32 = LLVMInt32TypeInContext(context)},
                       (Claims *)claims};
        sabotage->spoil(&scene);
        LLVMDisposeBuilder(scene.compilation.builder);
    }
    return refute_for_real(facts, claims);
}

static LLVMValueRef sum_read(const Scene *scene)
{
    LLVMValueRef cast = LLVMGetOperand(scene->claims->replacements.items[0].replacement, 1);
    return LLVMGetOperand(cast, 0);
}

static LLVMValueRef product(const Scene *scene)
{
    return LLVMGetOperand(sum_read(scene), 0);
}

static void swap_operands(const Scene *scene, unsigned first, unsigned second)
{
    LLVMValueRef call = product(scene), kept = LLVMGetOperand(call, first);
    LLVMSetOperand(call, first, LLVMGetOperand(call, second));
    LLVMSetOperand(call, second, kept);
}

static void move_before(Scene *scene, LLVMValueRef instruction, LLVMValueRef place)
{
    LLVMInstructionRemoveFromParent(instruction);
    ir_position(scene->compilation.builder, place);
    LLVMInsertIntoBuilder(scene->compilation.builder, instruction);
}

static void read_another_slot(Scene *scene)
{
    LLVMSetOperand(sum_read(scene), 1, constant_i32(&scene->compilation, 2));
}

static void swap_left_words(Scene *scene)
{
    swap_operands(scene, LEFT, LEFT + 1);
}

static void swap_left_rows(Scene *scene)
{
    swap_operands(scene, LEFT, LEFT + 2);
}

static void swap_right_tiles(Scene *scene)
{
    swap_operands(scene, RIGHT, RIGHT + 4);
}

static void swap_addends(Scene *scene)
{
    swap_operands(scene, ADDENDS, ADDENDS + 1);
}

static void drop_an_addend(Scene *scene)
{
    LLVMSetOperand(product(scene), ADDENDS + 5, constant_i32(&scene->compilation, 0));
}

static void drop_a_word(Scene *scene)
{
    LLVMSetOperand(product(scene), LEFT + 3, constant_i32(&scene->compilation, 0));
}

static void skip_the_permutation(Scene *scene)
{
    LLVMSetOperand(product(scene), RIGHT, LLVMGetOperand(LLVMGetOperand(product(scene), RIGHT), 0));
}

static void misplace_one_lane(Scene *scene)
{
    Sources sources;
    FOR_EACH_LANE (lane) {
        unsigned from = lane == 21 ? 22 : lane;
        sources.value[lane] = LLVMGetOperand(product(scene), RIGHT + 2);
        follow_gather(&sources.value[lane], &from);
        sources.lane[lane] = (uint8_t)from;
    }
    ir_position(scene->compilation.builder, product(scene));
    LLVMSetOperand(product(scene), RIGHT + 2, build_gather(&scene->compilation, &sources));
}

static void multiply_another_type(Scene *scene)
{
    ir_set_name(ir_callee(product(scene)), TENSOR_PREFIX "bf16");
}

static void hoist_the_product(Scene *scene)
{
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(ir_parent_function(product(scene)));
    move_before(scene, product(scene), LLVMGetBasicBlockTerminator(entry));
}

static void swap_results(Scene *scene)
{
    Replacement *claims = scene->claims->replacements.items;
    LLVMValueRef kept = claims[0].replacement;
    claims[0].replacement = claims[1].replacement;
    claims[1].replacement = kept;
}

static LLVMValueRef new_load(const Scene *scene)
{
    LLVMValueRef load = scene->claims->replacements.items[0].replacement;
    assert_non_null(LLVMIsALoadInst(load));
    return load;
}

static void shift_a_load(Scene *scene)
{
    LLVMValueRef load = new_load(scene);
    ir_position(scene->compilation.builder, load);
    LLVMSetOperand(load, 0,
                   ir_offset(scene->compilation.builder, LLVMGetOperand(load, 0),
                             constant_i32(&scene->compilation, 4)));
}

static void move_a_load_above_the_barrier(Scene *scene)
{
    LLVMValueRef barrier = new_load(scene);
    while (!is_barrier(barrier))
        barrier = LLVMGetPreviousInstruction(barrier);
    move_before(scene, new_load(scene), barrier);
}

static void move_a_load_below_a_write(Scene *scene)
{
    LLVMValueRef load = new_load(scene);
    ir_position(scene->compilation.builder, load);
    LLVMBuildStore(scene->compilation.builder, constant_i32(&scene->compilation, 0),
                   LLVMGetOperand(load, 0));
}

static void carry_a_stale_address(Scene *scene)
{
    assert_true(scene->claims->phis.count > 0);
    LLVMValueRef phi = scene->claims->phis.items[0].phi;
    LLVMSetOperand(phi, 0, phi);
    LLVMSetOperand(phi, 1, phi);
}

static void check(void **state)
{
    sabotage = *state;
    Diagnostics diagnostics = {.text.arena = &arena};
    Translation translation;
    assert_true(compiler_translate(&arena, &image, "product", (Variant){.flags = VARIANT_RECOVERED},
                                   &translation, &diagnostics));
    if (!sabotage->spoil) {
        assert_string_equal(translation.missed, "");
        assert_non_null(strstr(translation.source, "matmul2d"));
        return;
    }
    assert_true(string_starts_with(translation.missed, "the proof failed: "));
    assert_non_null(strstr(translation.missed, sabotage->objection));
    assert_non_null(strstr(translation.missed, "product.cu:"));
    if (sabotage->of_products)
        assert_null(strstr(translation.source, "matmul2d"));
}

static int build_image(void **state)
{
    (void)state;
    const char *folder = directory_create_temporary(&arena, "cupel-test");
    const char *path = arena_format(&arena, "%s/product.cubin", folder);
    const char *command[] = {"nvcc", "-cubin", "product.cu", "-o", path};
    StringList words = {.items = command, .count = COUNT_OF(command)};
    Bytes encoded;
    Diagnostics diagnostics = {.text.arena = &arena};
    bool built = process_wait(process_start(words, PROCESS_INHERIT)) == 0 &&
                 file_read(&arena, path, &encoded);
    directory_remove(folder);
    return !built || !image_read(&arena, encoded, &image, &diagnostics);
}

#define PRODUCTS(spoil, objection)             \
    {                                          \
        #spoil, check, NULL, NULL, &(Sabotage) \
        {                                      \
            true, spoil, objection             \
        }                                      \
    }
#define LOADS(spoil, objection)                \
    {                                          \
        #spoil, check, NULL, NULL, &(Sabotage) \
        {                                      \
            false, spoil, objection            \
        }                                      \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        {"unspoilt", check, NULL, NULL, &(Sabotage){0}},
        PRODUCTS(read_another_slot, "same products"),
        PRODUCTS(swap_left_words, "same products"),
        PRODUCTS(swap_left_rows, "same products"),
        PRODUCTS(swap_right_tiles, "same products"),
        PRODUCTS(swap_addends, "same products"),
        PRODUCTS(drop_an_addend, "same products"),
        PRODUCTS(drop_a_word, "same products"),
        PRODUCTS(skip_the_permutation, "same products"),
        PRODUCTS(misplace_one_lane, "same products"),
        PRODUCTS(swap_results, "same products"),
        PRODUCTS(multiply_another_type, "another type"),
        PRODUCTS(hoist_the_product, "lanes may be missing"),
        LOADS(swap_results, "same operand"),
        LOADS(shift_a_load, "same operand"),
        LOADS(move_a_load_above_the_barrier, "same operand"),
        LOADS(move_a_load_below_a_write, "same operand"),
        LOADS(carry_a_stale_address, "does not carry"),
    };
    return cmocka_run_group_tests(tests, build_image, NULL);
}
