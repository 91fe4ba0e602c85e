//go:build !purego

#include "go_asm.h"
#include "textflag.h"

DATA limits<>+0(SB)/8, $"\x20`{/:_&\\"
GLOBL limits<>(SB), RODATA|NOPTR, $8

#define CASE_BIT Y8
#define BEFORE_A Y9
#define AFTER_Z Y10
#define BEFORE_0 Y11
#define AFTER_9 Y12
#define UNDERSCORE Y13
#define AMPERSAND Y14
#define BACKSLASH Y7

// HALF surveys 32 bytes. The comparisons are signed, so bytes outside ASCII fail them.
#define HALF(from, to) \
	VMOVDQU   from(SI), Y0                 \
	VPOR      CASE_BIT, Y0, Y1             \
	VPCMPGTB  BEFORE_A, Y1, Y2             \
	VPCMPGTB  Y1, AFTER_Z, Y3              \
	VPAND     Y3, Y2, Y2                   \
	VPBLENDVB Y2, Y1, Y0, Y1               \
	VMOVDQU   Y1, from(SI)                 \
	VPCMPGTB  BEFORE_0, Y0, Y3             \
	VPCMPGTB  Y0, AFTER_9, Y4              \
	VPAND     Y4, Y3, Y3                   \
	VPCMPEQB  UNDERSCORE, Y0, Y4           \
	VPOR      Y3, Y2, Y2                   \
	VPOR      Y4, Y2, Y2                   \
	VPMOVMSKB Y2, AX                       \
	MOVL      AX, (stretch_inWord+to)(DI)  \
	VPMOVMSKB Y0, AX                       \
	MOVL      AX, (stretch_high+to)(DI)    \
	VPCMPEQB  AMPERSAND, Y0, Y3            \
	VPCMPEQB  BACKSLASH, Y0, Y4            \
	VPOR      Y4, Y3, Y3                   \
	VPMOVMSKB Y3, AX                       \
	MOVL      AX, (stretch_escapes+to)(DI)

// func surveyAVX2(text *byte, stretches []stretch)
TEXT ·surveyAVX2(SB), NOSPLIT, $0-32
	MOVQ         text+0(FP), SI
	MOVQ         stretches_base+8(FP), DI
	MOVQ         stretches_len+16(FP), CX
	VPBROADCASTB limits<>+0(SB), CASE_BIT
	VPBROADCASTB limits<>+1(SB), BEFORE_A
	VPBROADCASTB limits<>+2(SB), AFTER_Z
	VPBROADCASTB limits<>+3(SB), BEFORE_0
	VPBROADCASTB limits<>+4(SB), AFTER_9
	VPBROADCASTB limits<>+5(SB), UNDERSCORE
	VPBROADCASTB limits<>+6(SB), AMPERSAND
	VPBROADCASTB limits<>+7(SB), BACKSLASH

next:
	HALF(0, 0)
	HALF(32, 4)
	ADDQ $const_stretchBytes, SI
	ADDQ $stretch__size, DI
	DECQ CX
	JNZ  next
	VZEROUPPER
	RET
