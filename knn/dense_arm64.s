//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "macros_arm64.h"

// dense_generic.go defines what these do. On arm64 the compiler fuses the
// multiply-adds that it leaves unrounded, so they are fused here too.

// WIDENED loads four float32s as the float64s in V2 and V3.
#define WIDENED(from) VLD1.P 16(from), [V4.S4]; FCVTL(4, 2)

// ADD_SQUARES adds the square of each lane in turn to F31.
#define ADD_SQUARES(v, f) FMADDD f, F31, f, F31; VMOV v.D[1], v.D[0]; FMADDD f, F31, f, F31

// func boxGapNEON(point *float64, box *float32, n int) float64
TEXT ·boxGapNEON(SB), NOSPLIT, $0-32
	MOVD point+0(FP), R0
	MOVD box+8(FP), R1
	MOVD n+16(FP), R3
	ADD  R3<<2, R1, R2
	CLEAR(V28, V29, V30, V31)

four:
	VLD1.P 32(R0), [V0.D2, V1.D2]
	WIDENED(R1)
	FSUB64(0, 2, 6)
	WIDENED(R2)
	FSUB64(2, 0, 0)
	FMAX64(6, 0, 0)
	FMAX64(28, 0, 0)
	ADD_SQUARES(V0, F0)
	ADD_SQUARES(V1, F1)
	SUBS   $4, R3
	BGT    four

	FMOVD F31, ret+24(FP)
	RET

#define GAPS VLD1.P 32(R0), [V0.D2, V1.D2]; WIDENED(R1); FSUB64(2, 0, 0)

// FOLD sets F0 to op(op(lane 0, lane 2), op(lane 1, lane 3)), of the lanes of a and b.
#define FOLD(op, a, fa, b, fb) \
	VDUP a.D[1], V0.D2; \
	VDUP b.D[1], V1.D2; \
	op   F1, F0;        \
	op   fb, fa, F1;    \
	op   F1, F0

// func quantizeNEON(point *float64, centre *float32, n int, levels2, chunkLength2, finest float64, pairs *uint32, c *coding)
TEXT ·quantizeNEON(SB), NOSPLIT, $0-64
	MOVD point+0(FP), R0
	MOVD centre+8(FP), R1
	MOVD n+16(FP), R2
	MOVD c+56(FP), R4
	CLEAR(V16, V17, V18, V19) // the peaks of each lane, length2 and chunk2

chunk:
	VMOVI $0, V6.B16
	VMOVI $0, V7.B16
	MOVD  $const_chunkWidth, R3
	CMP   R3, R2
	CSEL  LT, R2, R3, R3
	SUB   R3, R2

measure:
	GAPS
	FMUL64(0, 0, 0)
	FADD64(0, 6, 6)
	FMAX64(0, 16, 16)
	SUBS $4, R3
	BGT  measure

	FOLD(FADDD, V6, F6, V7, F7)
	FADDD F0, F18
	FMAXD F0, F19
	CBNZ  R2, chunk

	FMOVD  F18, coding_length2(R4)
	FOLD(FMAXD, V16, F16, V17, F17)
	FMOVD  levels2+24(FP), F1
	FMOVD  chunkLength2+32(FP), F2
	FDIVD  F1, F0
	FDIVD  F2, F19
	FMAXD  F19, F0
	FSQRTD F0, F0
	FMOVD  finest+40(FP), F1
	FMAXD  F1, F0
	FMOVD  F0, coding_step(R4)
	FMOVD  $(1.0), F1
	FDIVD  F0, F1
	VDUP   V1.D[0], V20.D2
	VDUP   V1.D[0], V21.D2
	MOVD   $0x1810181008000800, R3 // picks the low bytes of each pair, twice
	FMOVD  R3, F22
	VMOVI  $const_codeShift, V23.B8
	VMOVI  $0, V6.B16
	VMOVI  $0, V7.B16
	MOVD   point+0(FP), R0
	MOVD   centre+8(FP), R1
	MOVD   n+16(FP), R2
	MOVD   pairs+48(FP), R3

round:
	GAPS
	FMUL64(20, 0, 0)
	FRINTN64(0, 2)
	FSUB64(2, 0, 0)
	FMUL64(0, 0, 0)
	FADD64(0, 6, 6)
	FCVTNS64(2, 2)
	VTBL   V22.B8, [V2.B16, V3.B16], V2.B8
	VADD   V23.B8, V2.B8, V2.B8
	VST1.P [V2.B8], 8(R3)
	SUBS   $4, R2
	BGT    round

	FOLD(FADDD, V6, F6, V7, F7)
	FMOVD F0, coding_loss2(R4)
	RET

// ADD_PAIR adds the products of a pair of columns for 16 rows.
#define ADD_PAIR(dots) \
	VLD2.P 32(R4), [V8.B16, V9.B16]; \
	SMLAL(10, 8, dots);              \
	SMLAL(11, 9, dots)

// ADD_DOTS adds step times the even lanes of Vn to one sum, and the odd lanes to another.
#define ADD_DOTS(v, n, even, odd) \
	VSHL  $16, v.S4, V8.S4;       \
	SSHR16(8, 8);                 \
	SSHR16(n, 9);                 \
	SCVTF(0, 8, 8);               \
	SCVTF(0, 9, 9);               \
	VFMLA V12.S4, V8.S4, even.S4; \
	VFMLA V12.S4, V9.S4, odd.S4

// BOUND stores the bounds of 16 rows, and leaves in marks the bit of each that is within the limit.
#define BOUND(sums, marks) \
	VLD1.P 64(R5), [V0.S4, V1.S4, V2.S4, V3.S4]; \
	VLD1.P 64(R6), [V4.S4, V5.S4, V6.S4, V7.S4]; \
	BY(FADD, 14, sums, sums);                    \
	EACH(FMLS, 0, sums, 4);                      \
	VST1.P [V4.S4, V5.S4, V6.S4, V7.S4], 64(R9); \
	BY(FCMLE, 15, 4, 4);                         \
	VUZP1  V5.H8, V4.H8, V4.H8;                  \
	VUZP1  V7.H8, V6.H8, V6.H8;                  \
	VUZP1  V6.B16, V4.B16, V4.B16;               \
	VAND   V8.B16, V4.B16, marks.B16

#define BROADCAST(field, v) ADD $field, R0, R9; VLD1R (R9), [v.S4]

// func nextBlockNEON(s *blockScan, from int) (block int, rows uint64)
TEXT ·nextBlockNEON(SB), NOSPLIT, $0-32
	MOVD  s+0(FP), R0
	MOVD  from+8(FP), R1
	LDP   blockScan_query(R0), (R2, R3)
	MOVD  blockScan_codes(R0), R4
	MUL   R1, R3, R9
	ADD   R9<<7, R4
	LDP   blockScan_scales(R0), (R5, R7)
	MOVD  blockScan_biases(R0), R6
	ADD   R1<<8, R5
	ADD   R1<<8, R6
	BROADCAST(blockScan_step, V12)
	VMOVI $const_codeShift, V13.B16
	BROADCAST(blockScan_margin, V14)
	BROADCAST(blockScan_limit, V15)
	MOVD  LANE_BITS, R12
	MOVD  $4, R13
	MOVD  $(const_chunkWidth/2), R14
	MOVD  ZR, R8

block:
	CMP  R7>>6, R1
	BGE  done
	CLEAR(V16, V17, V18, V19)
	CLEAR(V20, V21, V22, V23)
	CLEAR(V24, V25, V26, V27)
	CLEAR(V28, V29, V30, V31)
	MOVD R2, R9
	MOVD R3, R10

chunk:
	CLEAR(V0, V1, V2, V3)
	CLEAR(V4, V5, V6, V7)
	CMP  R14, R10
	CSEL LT, R10, R14, R11
	SUB  R11, R10

pair:
	VLD2R.P (R9)(R13), [V10.B16, V11.B16]
	VEOR    V13.B16, V10.B16, V10.B16 // signed codes need no offsets
	VEOR    V13.B16, V11.B16, V11.B16
	ADD_PAIR(0)
	ADD_PAIR(2)
	ADD_PAIR(4)
	ADD_PAIR(6)
	SUBS    $1, R11
	BGT     pair

	ADD_DOTS(V0, 0, V16, V18)
	ADD_DOTS(V1, 1, V17, V19)
	ADD_DOTS(V2, 2, V20, V22)
	ADD_DOTS(V3, 3, V21, V23)
	ADD_DOTS(V4, 4, V24, V26)
	ADD_DOTS(V5, 5, V25, V27)
	ADD_DOTS(V6, 6, V28, V30)
	ADD_DOTS(V7, 7, V29, V31)
	CBNZ R10, chunk

	ADD   $blockScan_bounds, R0, R9
	VDUP  R12, V8.D2
	BOUND(16, V16)
	BOUND(20, V17)
	BOUND(24, V18)
	BOUND(28, V19)
	VADDP V17.B16, V16.B16, V16.B16
	VADDP V19.B16, V18.B16, V18.B16
	VADDP V18.B16, V16.B16, V16.B16
	VADDP V16.B16, V16.B16, V16.B16
	FMOVD F16, R8
	CBNZ  R8, done
	ADD   $1, R1
	B     block

done:
	MOVD R1, block+16(FP)
	MOVD R8, rows+24(FP)
	RET
