/* How a kernel tells the runtime that it failed. */
#include "devlib/thread.h"

void __cupel_fault(uint32_t fault)
{
    if (load_relaxed(&services()->fault) == FAULT_NONE)
        store_relaxed(&services()->fault, fault);
}

/* The strings are literals, so the host can read them later and no loop is needed here. */
_Noreturn void __assertfail(const char *message, const char *file, uint32_t line,
                            const char *function, size_t character_size)
{
    (void)character_size;
    uint32_t index = fetch_relaxed(add, &services()->assertion_count, 1);
    if (index < ASSERTION_LIMIT) {
        GLOBAL Assertion *assertion = &services()->assertions[index];
        assertion->message = (uint64_t)message;
        assertion->file = (uint64_t)file;
        assertion->function = (uint64_t)function;
        assertion->line = line;
        assertion->block[0] = __nvvm_read_ptx_sreg_ctaid_x();
        assertion->block[1] = __nvvm_read_ptx_sreg_ctaid_y();
        assertion->block[2] = __nvvm_read_ptx_sreg_ctaid_z();
        assertion->thread[0] = __nvvm_read_ptx_sreg_tid_x();
        assertion->thread[1] = __nvvm_read_ptx_sreg_tid_y();
        assertion->thread[2] = __nvvm_read_ptx_sreg_tid_z();
    }
    stop(FAULT_ASSERT);
}
