/* The stubs of libcudart_static.a; see forwarder.c. Each loads the address of its slot into a
 * scratch register and jumps through the slot. The binder keeps every argument register. */

#ifdef __APPLE__
#define SYMBOL(name) _##name
#define HIDDEN .private_extern
#define PAGE(label) label@PAGE
#define PAGE_OFFSET(label) label@PAGEOFF
#else
#define SYMBOL(name) name
#define HIDDEN .hidden
#define PAGE(label) label
#define PAGE_OFFSET(label) :lo12:label
    .section .note.GNU-stack, "", %progbits
#endif

    .text
    .p2align 4
binder:
    .cfi_startproc
#if defined(__x86_64__)
    subq $184, %rsp
    .cfi_adjust_cfa_offset 184
    .irp index, 0, 1, 2, 3, 4, 5, 6, 7
    movaps %xmm\index, 16 * \index(%rsp)
    .endr
    .set offset, 128
    .irp register, rdi, rsi, rdx, rcx, r8, r9
    movq %\register, offset(%rsp)
    .set offset, offset + 8
    .endr
    movq %r11, %rdi
    call SYMBOL(__cupel_bind)
    .irp index, 0, 1, 2, 3, 4, 5, 6, 7
    movaps 16 * \index(%rsp), %xmm\index
    .endr
    .set offset, 128
    .irp register, rdi, rsi, rdx, rcx, r8, r9
    movq offset(%rsp), %\register
    .set offset, offset + 8
    .endr
    addq $184, %rsp
    .cfi_adjust_cfa_offset -184
    jmp *%rax
#elif defined(__aarch64__)
    stp x29, x30, [sp, #-224]!
    .cfi_def_cfa_offset 224
    .cfi_offset x29, -224
    .cfi_offset x30, -216
    mov x29, sp
    stp x0, x1, [sp, #16]
    stp x2, x3, [sp, #32]
    stp x4, x5, [sp, #48]
    stp x6, x7, [sp, #64]
    str x8, [sp, #80]
    stp q0, q1, [sp, #96]
    stp q2, q3, [sp, #128]
    stp q4, q5, [sp, #160]
    stp q6, q7, [sp, #192]
    mov x0, x16
    bl SYMBOL(__cupel_bind)
    mov x17, x0
    ldp x0, x1, [sp, #16]
    ldp x2, x3, [sp, #32]
    ldp x4, x5, [sp, #48]
    ldp x6, x7, [sp, #64]
    ldr x8, [sp, #80]
    ldp q0, q1, [sp, #96]
    ldp q2, q3, [sp, #128]
    ldp q4, q5, [sp, #160]
    ldp q6, q7, [sp, #192]
    ldp x29, x30, [sp], #224
    br x17
#else
#error "cupel runs on x86-64 and arm64"
#endif
    .cfi_endproc

.macro stub symbol, slot, name
    .data
    .p2align 3
\slot:
    .quad binder, 1f
1:  .asciz "\name"
    .text
    .p2align 2
    .globl \symbol
    HIDDEN \symbol
\symbol:
#if defined(__x86_64__)
    leaq \slot(%rip), %r11
    jmp *(%r11)
#else
    adrp x16, PAGE(\slot)
    add x16, x16, PAGE_OFFSET(\slot)
    ldar x17, [x16]
    br x17
#endif
.endm

#define FORWARD(name) stub SYMBOL(name), slot_##name, name
#include "forwarded.def"
