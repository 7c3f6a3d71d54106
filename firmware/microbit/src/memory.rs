//! Copies and fills a byte at a time. The compiler's own routines are quicker, and take 1.3 KB more.
//!
//! The names and arguments are those of the Run-time ABI for the Arm Architecture, section 5.3.4.

core::arch::global_asm!(
    ".macro routine name",
    ".global \\name",
    ".thumb_func",
    "\\name:",
    ".endm",
    ".text",
    // r0: destination; r1: source; r2: length.
    "routine __aeabi_memcpy",
    "routine __aeabi_memcpy4",
    "routine __aeabi_memcpy8",
    "1:  subs r2, #1",
    "    bcc 3f",
    "    ldrb r3, [r1, r2]",
    "    strb r3, [r0, r2]",
    "    b 1b",
    // r0: destination; r1: length; r2: value, unless it is zero.
    "routine __aeabi_memclr",
    "routine __aeabi_memclr4",
    "routine __aeabi_memclr8",
    "    movs r2, #0",
    "routine __aeabi_memset",
    "routine __aeabi_memset4",
    "routine __aeabi_memset8",
    "2:  subs r1, #1",
    "    bcc 3f",
    "    strb r2, [r0, r1]",
    "    b 2b",
    "3:  bx lr",
);
