/* Loads and stores. A row whose addresses lie close together becomes one vector access, and only
 * what is left is gathered or scattered. */
#include "mslc/cpu/access.h"

#include <string.h>

/* A row may reach over so many elements for each of its lanes. */
enum { MAX_SPREAD = 4, MAX_SPAN = MAX_SPREAD * CPU_LANES };

/* Consecutive parts of one type that are moved together: a vector's, or a single one. */
typedef struct {
    Access access;
    bool is_store;
    LLVMTypeRef element;
    unsigned element_bytes, count;
    int64_t offset;
    LLVMValueRef values[MAX_SPREAD]; /* vectors, in the stored type */
} Transfer;

/* Where a row's lanes lie in the stretch of memory that covers them. */
typedef struct {
    int64_t start;  /* in bytes from the leader's address */
    unsigned span;  /* in elements */
    bool broadcast; /* all lanes have one address */
    unsigned places[CPU_LANES];
    unsigned owners[MAX_SPAN]; /* part * 32 + lane, or NO_OWNER in a gap */
} Row;

enum { NO_OWNER = MAX_SPAN, PREFETCH_DISTANCE = 128 };

typedef struct {
    unsigned length;
    Row rows[CPU_LANES / SHORTEST_ROW];
} Rows;

static bool is_native(const Transfer *transfer, unsigned narrowest)
{
    return narrowest && transfer->element_bytes >= narrowest && transfer->element_bytes <= 8;
}

static bool masks_natively(const Widener *widener, const Transfer *transfer)
{
    const Processor *processor = widener->backend->processor;
    return is_native(transfer, transfer->is_store ? processor->masked_store_bytes
                                                  : processor->masked_load_bytes);
}

static bool plan_row(const Widener *widener, const Transfer *transfer, unsigned leader,
                     unsigned length, Row *row)
{
    int64_t distances[CPU_LANES], low = 0, high = 0, size = transfer->element_bytes;
    for (unsigned i = 0; i < length; i++) {
        distances[i] = shape_distance(transfer->access.shape, leader + i, length,
                                      transfer->access.local ? 32 : 64);
        if (distances[i] % size || distances[i] / size > MAX_SPAN ||
            distances[i] / size < -MAX_SPAN)
            return false;
        low = distances[i] < low ? distances[i] : low;
        high = distances[i] > high ? distances[i] : high;
    }
    *row = (Row){.start = low,
                 .span = (unsigned)((high - low) / size) + transfer->count,
                 .broadcast = low == high};
    if (row->broadcast)
        return !transfer->is_store;
    if (row->span > MAX_SPREAD * length)
        return false;

    for (unsigned place = 0; place < MAX_SPAN; place++)
        row->owners[place] = NO_OWNER;
    for (unsigned i = 0; i < length; i++) {
        row->places[i] = (unsigned)((distances[i] - low) / size);
        for (unsigned part = 0; part < transfer->count; part++) {
            if (row->owners[row->places[i] + part] != NO_OWNER)
                return false;
            row->owners[row->places[i] + part] = part * CPU_LANES + leader + i;
        }
    }
    if (!masks_natively(widener, transfer))
        return !transfer->is_store || row->span == length * transfer->count;
    while (row->span & (row->span - 1))
        row->span++;
    return true;
}

static bool plan_rows(const Widener *widener, const Transfer *transfer, Rows *plan)
{
    const Access *access = &transfer->access;
    if (access->translated || access->shared ||
        ir_scalar_bits(transfer->element) != 8 * transfer->element_bytes)
        return false;
    for (plan->length = access->shape->row; plan->length >= SHORTEST_ROW; plan->length /= 2) {
        bool fits = true;
        for (unsigned leader = 0; fits && leader < CPU_LANES; leader += plan->length)
            fits = plan_row(widener, transfer, leader, plan->length,
                            &plan->rows[leader / plan->length]);
        if (fits)
            return true;
    }
    return false;
}

static LLVMValueRef unaligned(LLVMValueRef access)
{
    LLVMSetAlignment(access, 1);
    return access;
}

static LLVMValueRef call_masked(Widener *widener, const char *name, LLVMTypeRef data,
                                LLVMValueRef pointer, LLVMValueRef *arguments, unsigned count)
{
    LLVMTypeRef overloads[] = {data, LLVMTypeOf(pointer)};
    LLVMValueRef callee = LLVMGetIntrinsicDeclaration(
        widener->backend->module, LLVMLookupIntrinsicID(name, strlen(name)), overloads, 2);
    return LLVMBuildCall2(widener->builder, LLVMGlobalGetValueType(callee), callee, arguments,
                          count, "");
}

/* The elements of the row's stretch that an active lane accesses. Without native masks, rows are
 * used only when all lanes are active. */
static LLVMValueRef element_mask(Widener *widener, const Transfer *transfer, const Row *row)
{
    if (!masks_natively(widener, transfer))
        return LLVMConstAllOnes(LLVMVectorType(widener->backend->i1, row->span));
    unsigned sources[MAX_SPAN];
    for (unsigned place = 0; place < row->span; place++)
        sources[place] =
            row->owners[place] == NO_OWNER ? CPU_LANES : row->owners[place] % CPU_LANES;
    return wide_shuffle(widener, widener->mask, LLVMConstNull(LLVMTypeOf(widener->mask)), sources,
                        row->span);
}

/* A row without an active lane may have any address, so it reads the group instead. */
static void load_broadcast(Widener *widener, const Transfer *transfer, LLVMValueRef pointer,
                           unsigned leader, unsigned length, LLVMValueRef *parts)
{
    LLVMBuilderRef builder = widener->builder;
    if (length < CPU_LANES && !wide_is_true(widener->mask) && masks_natively(widener, transfer)) {
        LLVMValueRef lanes = cpu_int32(widener->backend, ((1U << length) - 1) << leader);
        LLVMValueRef active =
            LLVMBuildAnd(builder, wide_mask_bits(widener, widener->mask), lanes, "");
        pointer = LLVMBuildSelect(builder, LLVMBuildIsNotNull(builder, active, ""), pointer,
                                  widener->group, "");
    }
    for (unsigned part = 0; part < transfer->count; part++) {
        LLVMValueRef address =
            cpu_offset(widener->backend, pointer, (uint64_t)part * transfer->element_bytes);
        parts[part] = wide_splat(
            widener, unaligned(LLVMBuildLoad2(builder, transfer->element, address, "")), length);
    }
}

static void load_stretch(Widener *widener, const Transfer *transfer, LLVMValueRef pointer,
                         const Row *row, unsigned length, LLVMValueRef *parts)
{
    LLVMTypeRef type = LLVMVectorType(transfer->element, row->span);
    LLVMValueRef mask = element_mask(widener, transfer, row);
    LLVMValueRef stretch = wide_is_true(mask)
                               ? unaligned(LLVMBuildLoad2(widener->builder, type, pointer, ""))
                               : call_masked(widener, "llvm.masked.load", type, pointer,
                                             IR_ARGUMENTS(pointer, mask, LLVMConstNull(type)));
    for (unsigned part = 0; part < transfer->count; part++) {
        unsigned sources[CPU_LANES];
        for (unsigned i = 0; i < length; i++)
            sources[i] = row->places[i] + part;
        parts[part] = wide_shuffle(widener, stretch, NULL, sources, length);
    }
}

static void store_stretch(Widener *widener, const Transfer *transfer, LLVMValueRef pointer,
                          const Row *row)
{
    unsigned sources[MAX_SPAN], last = transfer->count - 1;
    LLVMValueRef halves[2] = {transfer->values[0], last ? transfer->values[1] : NULL};
    if (transfer->count > 2) {
        for (unsigned i = 0; i < 2 * CPU_LANES; i++)
            sources[i] = i;
        halves[0] = wide_shuffle(widener, halves[0], halves[1], sources, 2 * CPU_LANES);
        halves[1] = wide_shuffle(widener, transfer->values[2], transfer->values[last], sources,
                                 2 * CPU_LANES);
    }
    for (unsigned place = 0; place < row->span; place++)
        sources[place] = row->owners[place] == NO_OWNER ? 0 : row->owners[place];
    LLVMValueRef stretch = wide_shuffle(widener, halves[0], halves[1], sources, row->span);
    LLVMValueRef mask = element_mask(widener, transfer, row);
    if (wide_is_true(mask))
        unaligned(LLVMBuildStore(widener->builder, stretch, pointer));
    else
        call_masked(widener, "llvm.masked.store", LLVMTypeOf(stretch), pointer,
                    IR_ARGUMENTS(stretch, pointer, mask));
}

/* Warps run one after another, so a CPU sees no stream where a GPU would. What lies just beyond a
 * row is mostly what the next warp or group accesses. */
static void prefetch_beyond(Widener *widener, const Transfer *transfer, LLVMValueRef pointer,
                            const Row *row)
{
    const Backend *backend = widener->backend;
    unsigned space = ir_space(transfer->access.address),
             bytes = row->span * transfer->element_bytes;
    if (space != MSLC_DEVICE || row->broadcast)
        return;
    unsigned distance = bytes > PREFETCH_DISTANCE ? bytes : PREFETCH_DISTANCE;
    for (unsigned offset = 0; offset < bytes; offset += CACHE_LINE)
        ir_call_intrinsic(widener->builder, "llvm.prefetch", backend->pointer,
                          IR_ARGUMENTS(cpu_offset(backend, pointer, offset + distance),
                                       cpu_int32(backend, transfer->is_store),
                                       cpu_int32(backend, 3), cpu_int32(backend, 1)));
}

static void transfer_rows(Widener *widener, Transfer *transfer, const Rows *plan)
{
    LLVMValueRef loaded[MAX_SPREAD][CPU_LANES / SHORTEST_ROW];
    unsigned count = CPU_LANES / plan->length;
    for (unsigned i = 0; i < count; i++) {
        const Row *row = &plan->rows[i];
        LLVMValueRef parts[MAX_SPREAD] = {0};
        LLVMValueRef pointer = access_lane_pointer(widener, &transfer->access, i * plan->length,
                                                   transfer->offset + row->start);
        prefetch_beyond(widener, transfer, pointer, row);
        if (transfer->is_store)
            store_stretch(widener, transfer, pointer, row);
        else if (row->broadcast)
            load_broadcast(widener, transfer, pointer, i * plan->length, plan->length, parts);
        else
            load_stretch(widener, transfer, pointer, row, plan->length, parts);
        for (unsigned part = 0; part < transfer->count; part++)
            loaded[part][i] = parts[part];
    }
    for (unsigned part = 0; !transfer->is_store && part < transfer->count; part++)
        transfer->values[part] = wide_join(widener, loaded[part], count);
}

/* Loads the element, or stores the value if there is one. */
static LLVMValueRef transfer_scalar(Widener *widener, const Transfer *transfer,
                                    LLVMValueRef pointer, LLVMValueRef value)
{
    LLVMValueRef access = value ? LLVMBuildStore(widener->builder, value, pointer)
                                : LLVMBuildLoad2(widener->builder, transfer->element, pointer, "");
    LLVMSetVolatile(access, transfer->access.shared);
    if (ir_space(transfer->access.address) == MSLC_CONSTANT) {
        static const char kind[] = "invariant.load";
        LLVMContextRef context = widener->backend->context;
        LLVMSetMetadata(access, LLVMGetMDKindIDInContext(context, kind, sizeof kind - 1),
                        LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0)));
    }
    return unaligned(access);
}

/* The arguments are the window, the address and, for a store, the value. */
static LLVMValueRef transfer_lane(Widener *widener, const LLVMValueRef *arguments,
                                  const void *detail)
{
    const Transfer *transfer = detail;
    return transfer_scalar(widener, transfer, access_pointer(widener, arguments[0], arguments[1]),
                           transfer->is_store ? arguments[2] : NULL);
}

/* Code that rarely runs is kept small instead of fast. */
static void transfer_lanes(Widener *widener, Transfer *transfer, bool rare)
{
    const Backend *backend = widener->backend;
    bool native = !rare && !transfer->access.shared && !transfer->access.translated &&
                  is_native(transfer, backend->processor->gather_bytes) &&
                  ir_scalar_bits(transfer->element) == 8 * transfer->element_bytes;
    LLVMTypeRef type = LLVMVectorType(transfer->element, CPU_LANES);
    for (unsigned part = 0; part < transfer->count; part++) {
        LLVMValueRef *value = &transfer->values[part];
        LLVMValueRef addresses = access_address(widener, &transfer->access, EVERY_LANE,
                                                transfer->offset + part * transfer->element_bytes);
        if (!native) {
            LLVMValueRef arguments[] = {widener->window, addresses, *value};
            *value = lanes_call(widener, transfer->access.shared ? "shared" : "plain", rare,
                                transfer_lane, transfer,
                                transfer->is_store ? backend->nothing : transfer->element,
                                arguments, transfer->is_store ? 3 : 2);
            continue;
        }
        LLVMValueRef pointers = access_pointer(widener, widener->window, addresses);
        *value = transfer->is_store
                     ? call_masked(widener, "llvm.masked.scatter", type, pointers,
                                   IR_ARGUMENTS(*value, pointers, widener->mask))
                     : call_masked(widener, "llvm.masked.gather", type, pointers,
                                   IR_ARGUMENTS(pointers, widener->mask, LLVMConstNull(type)));
    }
}

/* Moves whole rows under `mask` if the condition holds, and otherwise tries the next best way. */
static void transfer_rows_if(Widener *widener, Transfer *transfer, const Rows *plan,
                             LLVMValueRef condition, LLVMValueRef mask)
{
    LLVMBuilderRef builder = widener->builder;
    const Backend *backend = widener->backend;
    LLVMValueRef active = widener->mask;
    if (wide_is_true(condition)) {
        transfer_rows(widener, transfer, plan);
        return;
    }
    LLVMBasicBlockRef fast = cpu_new_block(backend), slow = cpu_new_block(backend);
    LLVMBasicBlockRef done = cpu_new_block(backend);
    Transfer fallback = *transfer;
    wide_branch_likely(widener, condition, fast, slow);

    LLVMPositionBuilderAtEnd(builder, fast);
    widener->mask = mask;
    transfer_rows(widener, transfer, plan);
    widener->mask = active;
    LLVMBuildBr(builder, done);
    LLVMPositionBuilderAtEnd(builder, slow);
    if (mask != active && masks_natively(widener, transfer))
        transfer_rows_if(widener, &fallback, plan,
                         wide_guess_holds(widener, transfer->access.address), active);
    else
        transfer_lanes(widener, &fallback, true);
    slow = LLVMGetInsertBlock(builder);
    LLVMBuildBr(builder, done);

    LLVMPositionBuilderAtEnd(builder, done);
    for (unsigned part = 0; !transfer->is_store && part < transfer->count; part++) {
        LLVMValueRef phi = LLVMBuildPhi(builder, LLVMTypeOf(transfer->values[part]), "");
        ir_add_incoming(phi, transfer->values[part], fast);
        ir_add_incoming(phi, fallback.values[part], slow);
        transfer->values[part] = phi;
    }
}

static void transfer_vectors(Widener *widener, Transfer *transfer)
{
    Rows plan;
    if (!plan_rows(widener, transfer, &plan)) {
        transfer_lanes(widener, transfer, false);
        return;
    }
    LLVMValueRef condition = wide_guess_holds(widener, transfer->access.address);
    LLVMValueRef mask = widener->mask;
    /* Without mask registers, a full warp is worth a path of its own. */
    if (!wide_is_true(mask) &&
        !(masks_natively(widener, transfer) && widener->backend->processor->masked_store_bytes)) {
        LLVMValueRef full =
            LLVMBuildICmp(widener->builder, LLVMIntEQ, wide_mask_bits(widener, widener->mask),
                          LLVMConstAllOnes(widener->backend->i32), "");
        condition = wide_both(widener, condition, full);
        mask = LLVMConstAllOnes(LLVMTypeOf(mask));
    }
    transfer_rows_if(widener, transfer, &plan, condition, mask);
}

static Transfer describe_transfer(const Backend *backend, Access access, LLVMTypeRef type,
                                  unsigned part, bool is_store)
{
    Transfer transfer = {.access = access, .is_store = is_store, .count = 1};
    uint64_t offset;
    wide_source_part(backend, type, part, &offset);
    transfer.offset = (int64_t)offset;
    transfer.element = access_stored_type(backend, type, part);
    transfer.element_bytes = (unsigned)ir_size_of(backend->module, transfer.element);
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind && !shape_is_uniform(access.shape)) {
        unsigned left = LLVMGetVectorSize(type) - part;
        transfer.count = left < MAX_SPREAD ? left : MAX_SPREAD;
    }
    return transfer;
}

void widen_load(Widener *widener, LLVMValueRef load)
{
    const Backend *backend = widener->backend;
    LLVMTypeRef type = LLVMTypeOf(load);
    Access access = access_begin(widener, load, type);
    LLVMValueRef *parts = wide_define_parts(widener, load);
    for (unsigned part = 0; part < wide_part_count(type);) {
        Transfer transfer = describe_transfer(backend, access, type, part, false);
        if (shape_is_uniform(access.shape))
            transfer.values[0] =
                transfer_scalar(widener, &transfer,
                                access_lane_pointer(widener, &access, 0, transfer.offset), NULL);
        else
            transfer_vectors(widener, &transfer);
        for (unsigned i = 0; i < transfer.count; i++, part++)
            parts[part] =
                access_convert(widener, transfer.values[i], wide_part_type(backend, type, part, 0));
    }
}

/* Where all lanes store to one address, any one of them may win. */
static LLVMValueRef winning_value(Widener *widener, LLVMValueRef value, unsigned part)
{
    if (shape_is_uniform(analysis_shape(widener->analysis, value)))
        return wide_part(widener, value, part, 0);
    return wide_first_active(widener, wide_part(widener, value, part, EVERY_LANE));
}

void widen_store(Widener *widener, LLVMValueRef store)
{
    LLVMValueRef value = LLVMGetOperand(store, 0);
    LLVMTypeRef type = LLVMTypeOf(value);
    Access access = access_begin(widener, store, type);
    for (unsigned part = 0; part < wide_part_count(type);) {
        Transfer transfer = describe_transfer(widener->backend, access, type, part, true);
        if (shape_is_uniform(access.shape)) {
            LLVMValueRef stored =
                access_convert(widener, winning_value(widener, value, part++), transfer.element);
            transfer_scalar(widener, &transfer,
                            access_lane_pointer(widener, &access, 0, transfer.offset), stored);
            continue;
        }
        for (unsigned i = 0; i < transfer.count; i++, part++)
            transfer.values[i] = access_convert(
                widener, wide_part(widener, value, part, EVERY_LANE), transfer.element);
        transfer_vectors(widener, &transfer);
    }
}
