    .text
    .globl idct, dot
idct:
    addl $1, %eax
idct.loop:
    ret
sad:
    addl $1, %eax
    ret
    .type dot, @function
dot:
    addl $1, %eax
again:
    ret
    .size dot, . - dot
    .section .note.GNU-stack, "", @progbits
