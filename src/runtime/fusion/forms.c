#include "runtime/fusion/forms.h"

#include <string.h>

__extension__ typedef __int128 Wide;

static const int64_t limit = INT64_C(1) << 62;
static const Form wild = {.wild = true};

static Wide magnitude(Wide number)
{
    return number < 0 ? -number : number;
}

static bool is_constant(const Form *form)
{
    for (int i = 0; i < INDICES; i++)
        if (form->strides[i])
            return false;
    return !form->wild && !form->slack;
}

static Form between(Wide low, Wide high)
{
    return magnitude(low) + high - low < limit
               ? (Form){.constant = (int64_t)low, .slack = (int64_t)(high - low)}
               : wild;
}

Interval forms_range(const Forms *forms, const Form *form, unsigned chosen)
{
    Interval range = {0};
    for (int i = 0; i < INDICES; i++)
        if (chosen >> i & 1)
            *(form->strides[i] < 0 ? &range.low : &range.high) += form->strides[i] * forms->last[i];
    return range;
}

static Interval whole_range(const Forms *forms, const Form *form)
{
    Interval range = forms_range(forms, form, ~0U);
    return (Interval){range.low + form->constant, range.high + form->constant + form->slack};
}

Form forms_sum(const Forms *forms, Form left, int64_t factor, Form right)
{
    Wide slack = (Wide)factor * right.slack;
    Wide constant = left.constant + (Wide)factor * right.constant + (slack < 0 ? slack : 0);
    Wide total = magnitude(constant) + left.slack + magnitude(slack);
    Form sum = {.constant = (int64_t)constant, .slack = (int64_t)(left.slack + magnitude(slack))};
    for (int i = 0; i < INDICES && total < limit; i++) {
        Wide stride = forms->last[i] ? left.strides[i] + (Wide)factor * right.strides[i] : 0;
        sum.strides[i] = (int64_t)stride;
        total += magnitude(stride) < limit ? magnitude(stride) * forms->last[i] : limit;
    }
    return left.wild || right.wild || total >= limit ? wild : sum;
}

static Form constant_of(uint64_t number, unsigned bits, bool is_signed)
{
    Wide modulus = (Wide)1 << bits, value = number % modulus;
    value -= is_signed && value >= modulus / 2 ? modulus : 0;
    return between(value, value);
}

/* Where the form could wrap round, only the type's range is known. */
static Form as_type(const Forms *forms, Form form, unsigned bits, bool is_signed)
{
    if (is_constant(&form))
        return constant_of((uint64_t)form.constant, bits, is_signed);
    Wide least = is_signed ? -((Wide)1 << (bits - 1)) : 0, most = least + ((Wide)1 << bits) - 1;
    Interval range = whole_range(forms, &form);
    return !form.wild && range.low >= least && range.high <= most ? form : between(least, most);
}

Form forms_value(const Forms *forms, uint32_t term, bool is_signed)
{
    return as_type(forms, forms->forms[term], forms->footprint->terms.items[term].bits, is_signed);
}

static Form product(const Forms *forms, Form left, Form right)
{
    if (is_constant(&left))
        return forms_sum(forms, (Form){0}, left.constant, right);
    return is_constant(&right) ? forms_sum(forms, (Form){0}, right.constant, left) : wild;
}

/* Of a dividend that is not negative, or else wild. */
static Form quotient(const Forms *forms, Form dividend, int64_t divisor)
{
    Interval range = whole_range(forms, &dividend);
    if (dividend.wild || range.low < 0 || divisor <= 0)
        return wild;
    Form exact = {.constant = dividend.constant / divisor};
    bool divides = !dividend.slack;
    for (int i = 0; i < INDICES; i++) {
        exact.strides[i] = dividend.strides[i] / divisor;
        divides &= dividend.strides[i] % divisor == 0;
    }
    return divides ? exact : between(range.low / divisor, range.high / divisor);
}

static Form modulo(const Forms *forms, Form dividend, int64_t divisor, bool is_signed)
{
    Interval range = whole_range(forms, &dividend);
    if (divisor <= 0)
        return wild;
    if (dividend.wild || range.low < 0)
        return between(is_signed ? 1 - divisor : 0, divisor - 1);
    int64_t turns = range.low / divisor;
    dividend.constant -= turns * divisor;
    return turns == range.high / divisor ? dividend : between(0, divisor - 1);
}

static Form counter(Forms *forms, const Term *term, int index)
{
    Form start = forms_value(forms, term->operands[0], term->is_signed);
    Form step = forms_value(forms, term->operands[1], true);
    Form end = forms_value(forms, term->operands[2], term->is_signed);
    if (index >= INDICES || start.wild || end.wild || !is_constant(&step) || step.constant <= 0)
        return wild;
    Wide distance = (Wide)whole_range(forms, &end).high + term->number;
    distance -= whole_range(forms, &start).low;
    Wide turns = distance > 0 ? (distance + step.constant - 1) / step.constant : 0;
    if (turns >= limit)
        return wild;
    forms->last[index] = (int64_t)turns;
    Form turn = {0};
    turn.strides[index] = 1;
    /* One that could wrap round could go on for longer. */
    return as_type(forms, forms_sum(forms, start, step.constant, turn), term->bits,
                   term->is_signed);
}

static Form special_register(const Forms *forms, const Launch *launch, uint64_t number)
{
    uint64_t axis = number % 3;
    bool of_grid = number >= 6;
    if (number / 3 % 2)
        return (Form){.constant = (of_grid ? launch->grid : launch->block)[axis]};
    Form index = {0};
    index.strides[3 * of_grid + axis] = forms->last[3 * of_grid + axis] != 0;
    return index;
}

/* An operation whose right operand must be a constant. */
static Form by_constant(const Forms *forms, const Term *term)
{
    Form left = forms_value(forms, term->operands[0], term->is_signed);
    Form right = forms_value(forms, term->operands[1], term->is_signed);
    int64_t number = right.constant;
    if (!is_constant(&right) || number < 0)
        return wild;
    bool shifts = term->kind == TERM_SHIFT_LEFT || term->kind == TERM_SHIFT_RIGHT;
    if (shifts && (number >= term->bits || number >= 62))
        return wild;
    switch (term->kind) {
    case TERM_SHIFT_LEFT:
        return forms_sum(forms, (Form){0}, INT64_C(1) << number, forms->forms[term->operands[0]]);
    case TERM_SHIFT_RIGHT: return quotient(forms, left, INT64_C(1) << number);
    case TERM_DIVIDE: return quotient(forms, left, number);
    case TERM_REMAINDER: return modulo(forms, left, number, term->is_signed);
    default: return number & (number + 1) ? between(0, number) : modulo(forms, left, number + 1, 0);
    }
}

static Form evaluate(Forms *forms, const Launch *launch, const Term *term, int *next_index)
{
    const Form *left = &forms->forms[term->operands[0]], *right = &forms->forms[term->operands[1]];
    uint64_t number = 0;
    switch (term->kind) {
    case TERM_UNKNOWN: return wild;
    case TERM_CONSTANT: return constant_of(term->number, term->bits, true);
    case TERM_PARAMETER:
        if (term->number + (term->bits + 7) / 8 > launch->function->kernel->image->parameter_bytes)
            return wild;
        memcpy(&number, launch->parameters + term->number, (term->bits + 7) / 8);
        return constant_of(number, term->bits, true);
    case TERM_SEGMENT:
        return constant_of(launch->function->module->segments[term->number], term->bits, true);
    case TERM_REGISTER: return special_register(forms, launch, term->number);
    case TERM_ADD: return forms_sum(forms, *left, 1, *right);
    case TERM_SUBTRACT: return forms_sum(forms, *left, -1, *right);
    case TERM_MULTIPLY: return product(forms, *left, *right);
    case TERM_RESIZE:
        return term->bits > forms->footprint->terms.items[term->operands[0]].bits
                   ? forms_value(forms, term->operands[0], term->is_signed)
                   : *left;
    case TERM_LOOP: return counter(forms, term, (*next_index)++);
    default: return by_constant(forms, term);
    }
}

Forms forms_evaluate(Arena *arena, const Footprint *footprint, const Launch *launch)
{
    Forms forms = {footprint, ARENA_NEW(arena, Form, footprint->terms.count), {0}};
    for (int axis = 0; axis < 3; axis++) {
        forms.last[axis] = launch->block[axis] - 1;
        forms.last[3 + axis] = launch->grid[axis] - 1;
    }
    int next_index = THREAD_INDICES;
    for (size_t i = 0; i < footprint->terms.count; i++)
        forms.forms[i] = evaluate(&forms, launch, &footprint->terms.items[i], &next_index);
    return forms;
}
