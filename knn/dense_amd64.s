//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// The definitions are in dense_generic.go.

// FOLD leaves in x the four float64 lanes of y joined by op: (0, 2) with (1, 3).
#define FOLD(op, y, x) \
	VEXTRACTF128 $1, y, X14; \
	op           X14, x, x;  \
	VUNPCKHPD    x, x, X14;  \
	op           X14, x, x

// func boxGapAVX2(point *float64, box *float32, n int) float64
TEXT ·boxGapAVX2(SB), NOSPLIT, $0-32
	MOVQ   point+0(FP), SI
	MOVQ   box+8(FP), DI
	MOVQ   n+16(FP), CX
	LEAQ   (DI)(CX*4), DX
	XORQ   AX, AX
	VXORPD X0, X0, X0

four:
	VMOVUPD     (SI)(AX*8), Y1
	VCVTPS2PD   (DI)(AX*4), Y2
	VCVTPS2PD   (DX)(AX*4), Y3
	VMAXPD      Y1, Y2, Y2
	VMINPD      Y3, Y2, Y2
	VSUBPD      Y2, Y1, Y1
	VFMADD231PD Y1, Y1, Y0
	ADDQ        $4, AX
	CMPQ        AX, CX
	JLT         four

	FOLD(VADDPD, Y0, X0)
	VMOVSD X0, ret+24(FP)
	VZEROUPPER
	RET

// func quantizeAVX2(point *float64, centre *float32, n int, levels2, chunkLength2, finest float64, pairs *uint32, c *coding)
TEXT ·quantizeAVX2(SB), NOSPLIT, $0-64
	MOVQ   point+0(FP), SI
	MOVQ   centre+8(FP), DI
	MOVQ   n+16(FP), CX
	MOVQ   pairs+48(FP), R8
	MOVQ   c+56(FP), R9
	XORQ   AX, AX
	VXORPD X4, X4, X4 // the greatest squares
	VXORPD X5, X5, X5 // the greatest sum of a chunk
	VXORPD X6, X6, X6 // the sum of all

chunk:
	LEAQ    const_chunkWidth(AX), DX
	CMPQ    DX, CX
	CMOVQGT CX, DX
	VXORPD  X0, X0, X0

measure:
	VMOVUPD   (SI)(AX*8), Y1
	VCVTPS2PD (DI)(AX*4), Y2
	VSUBPD    Y2, Y1, Y1
	VMULPD    Y1, Y1, Y1
	VADDPD    Y1, Y0, Y0
	VMAXPD    Y1, Y4, Y4
	ADDQ      $4, AX
	CMPQ      AX, DX
	JLT       measure

	FOLD(VADDPD, Y0, X0)
	VADDSD X0, X6, X6
	VMAXSD X0, X5, X5
	CMPQ   AX, CX
	JLT    chunk

	FOLD(VMAXPD, Y4, X4)
	VDIVSD       levels2+24(FP), X4, X4
	VDIVSD       chunkLength2+32(FP), X5, X5
	VMAXSD       X5, X4, X4
	VSQRTSD      X4, X4, X4
	VMAXSD       finest+40(FP), X4, X4
	VMOVSD       X4, coding_step(R9)
	VMOVSD       X6, coding_length2(R9)
	MOVQ         $0x3ff0000000000000, AX // 1.0
	VMOVQ        AX, X5
	VDIVSD       X4, X5, X5
	VBROADCASTSD X5, Y5
	MOVQ         $0x0c080c0804000400, AX // the low bytes of four int32s, as two doubled pairs
	VMOVQ        AX, X6
	MOVQ         $0x8080808080808080, AX // adds codeShift
	VMOVQ        AX, X7
	VXORPD       X0, X0, X0
	XORQ         AX, AX

round:
	VMOVUPD    (SI)(AX*8), Y1
	VCVTPS2PD  (DI)(AX*4), Y2
	VSUBPD     Y2, Y1, Y1
	VMULPD     Y5, Y1, Y1
	VCVTPD2DQY Y1, X2
	VCVTDQ2PD  X2, Y3
	VSUBPD     Y3, Y1, Y1
	VMULPD     Y1, Y1, Y1
	VADDPD     Y1, Y0, Y0
	VPSHUFB    X6, X2, X2
	VPXOR      X7, X2, X2
	VMOVQ      X2, (R8)(AX*2)
	ADDQ       $4, AX
	CMPQ       AX, CX
	JLT        round

	FOLD(VADDPD, Y0, X0)
	VMOVSD X0, coding_loss2(R9)
	VZEROUPPER
	RET

// PAIR adds one pair of columns to the 16-bit dot products of 64 rows, Y0 to Y3.
#define PAIR(query, codes) \
	VPBROADCASTD query(R10), Y12;         \
	VPMADDUBSW   (codes+0)(SI), Y12, Y13;  \
	VPADDW       Y13, Y0, Y0;              \
	VPMADDUBSW   (codes+32)(SI), Y12, Y13; \
	VPADDW       Y13, Y1, Y1;              \
	VPMADDUBSW   (codes+64)(SI), Y12, Y13; \
	VPADDW       Y13, Y2, Y2;              \
	VPMADDUBSW   (codes+96)(SI), Y12, Y13; \
	VPADDW       Y13, Y3, Y3

// WIDEN adds step times 16 dot products to two vectors of sums. Each is read as
// the top half of an int32. An odd lane keeps its neighbour below it, which adds
// less than 1 and so can only lower the bound.
#define WIDEN(dots, even, odd) \
	VPSLLD      $16, dots, Y13; \
	VCVTDQ2PS   Y13, Y13;       \
	VCVTDQ2PS   dots, dots;     \
	VFMADD231PS Y14, Y13, even; \
	VFMADD231PS Y14, dots, odd

// BOUND turns eight sums into bias − scale·sum.
#define BOUND(at, sums) \
	VMOVUPS      at(R8), Y13; \
	VFNMADD213PS at(R9), Y13, sums

// MARK stores eight bounds, and shifts into DX a bit for each that is within the limit.
#define MARK(at, bounds) \
	VMOVUPS   bounds, (blockScan_bounds+at)(BX); \
	VCMPPS    $2, Y15, bounds, Y13;              \
	VMOVMSKPS Y13, CX;                           \
	SHLQ      $8, DX;                            \
	ORQ       CX, DX

// func nextBlockAVX2(s *blockScan, from int) (block int, rows uint64)
TEXT ·nextBlockAVX2(SB), NOSPLIT, $0-32
	MOVQ s+0(FP), BX
	MOVQ from+8(FP), AX
	MOVQ (blockScan_query+8)(BX), R11  // pairs of columns
	MOVQ (blockScan_scales+8)(BX), R12
	SHRQ $6, R12                       // blocks
	XORQ DX, DX

	MOVQ  AX, CX
	SHLQ  $7, CX
	MOVQ  R11, SI
	IMULQ CX, SI
	ADDQ  blockScan_codes(BX), SI
	LEAQ  15(R11), DI
	SHRQ  $4, DI
	IMULQ CX, DI
	ADDQ  blockScan_offsets(BX), DI
	MOVQ  blockScan_scales(BX), R8
	LEAQ  (R8)(CX*2), R8
	MOVQ  blockScan_biases(BX), R9
	LEAQ  (R9)(CX*2), R9

	MOVL         $0x37800000, CX // 2⁻¹⁶, for WIDEN
	VMOVD        CX, X14
	VMULSS       blockScan_step(BX), X14, X14
	VBROADCASTSS X14, Y14
	VBROADCASTSS blockScan_limit(BX), Y15

block:
	CMPQ         AX, R12
	JGE          done
	MOVQ         blockScan_query(BX), R10
	LEAQ         (R10)(R11*4), R13
	VBROADCASTSS blockScan_margin(BX), Y4
	VMOVAPS      Y4, Y5
	VMOVAPS      Y4, Y6
	VMOVAPS      Y4, Y7
	VMOVAPS      Y4, Y8
	VMOVAPS      Y4, Y9
	VMOVAPS      Y4, Y10
	VMOVAPS      Y4, Y11

chunk:
	VMOVDQU (DI), Y0
	VMOVDQU 32(DI), Y1
	VMOVDQU 64(DI), Y2
	VMOVDQU 96(DI), Y3
	ADDQ    $128, DI
	LEAQ    (2*const_chunkWidth)(R10), CX
	CMPQ    CX, R13
	CMOVQHI R13, CX
	PCALIGN $32

four:
	PAIR(0, 0)
	PAIR(4, 128)
	ADDQ $256, SI
	ADDQ $8, R10
	CMPQ R10, CX
	JCS  four

	WIDEN(Y0, Y4, Y5)
	WIDEN(Y1, Y6, Y7)
	WIDEN(Y2, Y8, Y9)
	WIDEN(Y3, Y10, Y11)
	CMPQ R10, R13
	JCS  chunk

	BOUND(0, Y4)
	BOUND(32, Y5)
	BOUND(64, Y6)
	BOUND(96, Y7)
	BOUND(128, Y8)
	BOUND(160, Y9)
	BOUND(192, Y10)
	BOUND(224, Y11)
	VMINPS    Y4, Y5, Y0
	VMINPS    Y6, Y7, Y1
	VMINPS    Y8, Y9, Y2
	VMINPS    Y10, Y11, Y3
	VMINPS    Y0, Y1, Y0
	VMINPS    Y2, Y3, Y2
	VMINPS    Y0, Y2, Y0
	VCMPPS    $2, Y15, Y0, Y0
	VMOVMSKPS Y0, CX
	TESTL     CX, CX
	JNZ       found
	ADDQ      $256, R8
	ADDQ      $256, R9
	INCQ      AX
	JMP       block

found:
	MARK(224, Y11)
	MARK(192, Y10)
	MARK(160, Y9)
	MARK(128, Y8)
	MARK(96, Y7)
	MARK(64, Y6)
	MARK(32, Y5)
	MARK(0, Y4)

done:
	MOVQ AX, block+16(FP)
	MOVQ DX, rows+24(FP)
	VZEROUPPER
	RET
