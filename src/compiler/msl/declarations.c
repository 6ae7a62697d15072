/* Finds the narrowest scope for each variable. Declaring them all at the top costs Apple's
 * compiler memory and the kernel occupancy. */
#include "compiler/msl/structure.h"

typedef struct {
    Scope *scope;
    size_t position;
} Place;

typedef struct {
    LLVMValueRef value; /* or else */
    Flag *flag;
    Place needed;   /* the first statement of the scope that holds every mention */
    Scope *defined; /* NULL for a phi or a flag */
} Variable;

typedef struct {
    Arena *arena;
    Map by_key;
    LIST(Variable *) variables;
} Survey;

static Place enclosing(Place place)
{
    return (Place){place.scope->parent, place.scope->position};
}

static Variable *mention(Survey *survey, const void *key, Place place)
{
    Variable *variable = map_get(&survey->by_key, key);
    if (!variable) {
        variable = ARENA_NEW(survey->arena, Variable, 1);
        variable->needed = place;
        map_put(&survey->by_key, key, variable);
        LIST_PUSH(survey->arena, &survey->variables, variable);
    }
    /* Mentions come in the order of the text, so the earlier position stands. */
    while (variable->needed.scope != place.scope) {
        if (variable->needed.scope->depth > place.scope->depth)
            variable->needed = enclosing(variable->needed);
        else
            place = enclosing(place);
    }
    return variable;
}

static void mention_value(Survey *survey, LLVMValueRef value, Place place)
{
    if (value && LLVMIsAInstruction(value) && !LLVMIsAAllocaInst(value))
        mention(survey, value, place)->value = value;
}

static void survey_block(Survey *survey, LLVMBasicBlockRef block, Place place)
{
    FOR_EACH_INSTRUCTION (instruction, block) {
        if (LLVMIsAPHINode(instruction) || LLVMIsATerminatorInst(instruction))
            continue;
        mention(survey, instruction, place)->defined = place.scope;
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
            mention_value(survey, LLVMGetOperand(instruction, (unsigned)i), place);
    }
}

static void survey_scope(Survey *survey, Scope *scope)
{
    for (size_t i = 0; scope && i < scope->statements.count; i++) {
        const Statement *statement = scope->statements.items[i];
        Place place = {scope, i};
        mention_value(survey, statement->value, place);
        if (statement->flag && statement->flag->number)
            mention(survey, statement->flag, place)->flag = statement->flag;
        if (statement->kind == STATEMENT_BLOCK)
            survey_block(survey, statement->block, place);
        if (statement->kind == STATEMENT_JUMP) {
            for (LLVMValueRef phi = LLVMGetFirstInstruction(statement->target); LLVMIsAPHINode(phi);
                 phi = LLVMGetNextInstruction(phi)) {
                mention_value(survey, phi, place);
                mention_value(survey, ir_incoming_from(phi, statement->block), place);
            }
        }
        survey_scope(survey, statement->body);
        survey_scope(survey, statement->otherwise);
    }
}

Map structure_declare(Arena *arena, Scope *root)
{
    Survey survey = {.arena = arena, .by_key.arena = arena};
    survey_scope(&survey, root);
    Map declared = {.arena = arena};
    FOR_EACH (each, survey.variables) {
        Variable *variable = *each;
        Statement *statement = variable->needed.scope->statements.items[variable->needed.position];
        if (variable->flag) {
            LIST_PUSH(arena, &statement->flags, variable->flag);
        } else if (variable->defined != variable->needed.scope) {
            LIST_PUSH(arena, &statement->variables, variable->value);
            map_put(&declared, variable->value, variable->value);
        }
    }
    return declared;
}
