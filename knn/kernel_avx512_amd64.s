//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// kernel.go defines what these do.

// Takes the even bytes of the low half, and the odd bytes of the high half, into the high bytes of words.
DATA spread<>+0(SB)/8, $0x0680048002800080
DATA spread<>+8(SB)/8, $0x0e800c800a800880
DATA spread<>+16(SB)/8, $0x0680048002800080
DATA spread<>+24(SB)/8, $0x0e800c800a800880
DATA spread<>+32(SB)/8, $0x0780058003800180
DATA spread<>+40(SB)/8, $0x0f800d800b800980
DATA spread<>+48(SB)/8, $0x0780058003800180
DATA spread<>+56(SB)/8, $0x0f800d800b800980
GLOBL spread<>(SB), RODATA|NOPTR, $64

DATA places<>+0(SB)/8, $0x0706050403020100
DATA places<>+8(SB)/8, $0x0f0e0d0c0b0a0908
DATA places<>+16(SB)/8, $0x1716151413121110
DATA places<>+24(SB)/8, $0x1f1e1d1c1b1a1918
DATA places<>+32(SB)/8, $0x2726252423222120
DATA places<>+40(SB)/8, $0x2f2e2d2c2b2a2928
DATA places<>+48(SB)/8, $0x3736353433323130
DATA places<>+56(SB)/8, $0x3f3e3d3c3b3a3938
GLOBL places<>(SB), RODATA|NOPTR, $64

// START_BLOCK loads a block's cells, with the base, into scores, and clears them. It makes block its first slot.
#define START_BLOCK(block, scores) \
	SHLQ      $5, block                  \
	VPADDUSW  (DI)(block*2), Z8, scores  \
	VMOVDQU64 Z10, (DI)(block*2)         \
	ADDQ      R8, block

// ADD_TERM adds the column in AX, weighed by Z4.
#define ADD_TERM(slot, scores, spare) \
	VBROADCASTI64X4 (AX)(slot*1), spare \
	VPSHUFB         Z11, spare, spare   \
	VPMULHUW        Z4, spare, spare    \
	VPADDUSW        spare, scores, scores

#define ADD_TO_ONE  ADD_TERM(CX, Z0, Z12)
#define ADD_TO_FOUR ADD_TO_ONE; ADD_TERM(DX, Z1, Z13); ADD_TERM(R13, Z2, Z14); ADD_TERM(R14, Z3, Z16)

// EACH_TERM runs add on the terms from R10 to R11, in a loop with these two labels.
#define EACH_TERM(add, term, next) \
	MOVQ         R10, BX                     \
	JMP          next                        \
	PCALIGN      $32                         \
term:                                        \
	MOVQ         frequentTerm_levels(BX), AX \
	VPBROADCASTD frequentTerm_weight(BX), Z4 \
	add                                      \
	ADDQ         $frequentTerm__size, BX     \
next:                                        \
	CMPQ         BX, R11                     \
	JB           term

// LIST_HIT writes a hit, and keeps it if it has a lane: a branch would be a coin toss.
#define LIST_HIT(scores, offset) \
	VPCMPUW   $5, Z9, scores, K1      \
	KMOVD     K1, AX                  \
	VMOVDQU64 scores, hit_scores(R12) \
	MOVL      AX, hit_lanes(R12)      \
	MOVWLZX   offset(SI), BX          \
	MOVL      BX, hit_block(R12)      \
	LEAQ      hit__size(R12), BX      \
	TESTL     AX, AX                  \
	CMOVQNE   BX, R12

// func finishAVX512(tile *cells, first int, blocks []uint16, terms []frequentTerm, base, floor uint16, hits []hit) int
TEXT ·finishAVX512(SB), NOSPLIT, $0-104
	MOVQ         tile+0(FP), DI
	MOVQ         first+8(FP), R8
	MOVQ         blocks_base+16(FP), SI
	MOVQ         blocks_len+24(FP), R9         // blocks left
	MOVQ         terms_base+40(FP), R10
	MOVQ         terms_len+48(FP), R11
	IMUL3Q       $frequentTerm__size, R11, R11
	ADDQ         R10, R11                      // end of terms
	MOVWLZX      base+64(FP), AX
	VPBROADCASTW AX, Z8
	MOVWLZX      floor+66(FP), AX
	VPBROADCASTW AX, Z9
	VPXORQ       Z10, Z10, Z10
	VMOVDQU64    spread<>(SB), Z11
	MOVQ         hits_base+72(FP), R12         // the next hit
	JMP          more

four:
	MOVWLZX (SI), CX
	MOVWLZX 2(SI), DX
	MOVWLZX 4(SI), R13
	MOVWLZX 6(SI), R14
	START_BLOCK(CX, Z0)
	START_BLOCK(DX, Z1)
	START_BLOCK(R13, Z2)
	START_BLOCK(R14, Z3)
	EACH_TERM(ADD_TO_FOUR, termOfFour, nextOfFour)
	LIST_HIT(Z0, 0)
	LIST_HIT(Z1, 2)
	LIST_HIT(Z2, 4)
	LIST_HIT(Z3, 6)
	ADDQ $8, SI
	SUBQ $4, R9

more:
	CMPQ  R9, $4
	JAE   four
	TESTQ R9, R9
	JZ    done

one:
	MOVWLZX (SI), CX
	START_BLOCK(CX, Z0)
	EACH_TERM(ADD_TO_ONE, termOfOne, nextOfOne)
	LIST_HIT(Z0, 0)
	ADDQ $2, SI
	DECQ R9
	JNZ  one

done:
	VZEROUPPER
	MOVQ R12, AX
	SUBQ hits_base+72(FP), AX
	XORL DX, DX
	MOVL $hit__size, CX
	DIVL CX
	MOVQ AX, ret+96(FP)
	RET

// STORE_BLOCK puts scores in the cells of the block that starts at slot, and raises the next peak to them.
#define STORE_BLOCK(slot, scores) \
	VMOVDQU64 scores, (DI)(slot*2)  \
	VPMAXUW   (R12), scores, scores \
	VMOVDQU64 scores, (R12)         \
	ADDQ      $64, R12              \
	CMPQ      R12, R15              \
	CMOVQEQ   R8, R12

#define LOAD_BLOCK(offset, slot, scores) \
	MOVWLZX   offset(SI), slot \
	SHLQ      $5, slot         \
	VMOVDQU64 (DI)(slot*2), scores

// func addColumnsAVX512(tile *cells, blocks []uint16, terms []frequentTerm, peaks []blockScores)
TEXT ·addColumnsAVX512(SB), NOSPLIT, $0-80
	MOVQ      tile+0(FP), DI
	MOVQ      blocks_base+8(FP), SI
	MOVQ      blocks_len+16(FP), R9         // blocks left
	MOVQ      terms_base+32(FP), R10
	MOVQ      terms_len+40(FP), R11
	IMUL3Q    $frequentTerm__size, R11, R11
	ADDQ      R10, R11                      // end of terms
	VMOVDQU64 spread<>(SB), Z11
	MOVQ      peaks_base+56(FP), R8
	MOVQ      peaks_len+64(FP), R15
	SHLQ      $6, R15
	ADDQ      R8, R15                       // end of peaks
	MOVQ      R8, R12                       // the next peak
	JMP       more

four:
	LOAD_BLOCK(0, CX, Z0)
	LOAD_BLOCK(2, DX, Z1)
	LOAD_BLOCK(4, R13, Z2)
	LOAD_BLOCK(6, R14, Z3)
	EACH_TERM(ADD_TO_FOUR, termOfFour, nextOfFour)
	STORE_BLOCK(CX, Z0)
	STORE_BLOCK(DX, Z1)
	STORE_BLOCK(R13, Z2)
	STORE_BLOCK(R14, Z3)
	ADDQ $8, SI
	SUBQ $4, R9

more:
	CMPQ  R9, $4
	JAE   four
	TESTQ R9, R9
	JZ    done

one:
	LOAD_BLOCK(0, CX, Z0)
	EACH_TERM(ADD_TO_ONE, termOfOne, nextOfOne)
	STORE_BLOCK(CX, Z0)
	ADDQ $2, SI
	DECQ R9
	JNZ  one

done:
	VZEROUPPER
	RET

// func unpackAVX512(hits []hit, first int, into []candidate) int
TEXT ·unpackAVX512(SB), NOSPLIT, $0-64
	MOVQ      hits_base+0(FP), SI
	MOVQ      hits_len+8(FP), CX
	MOVQ      first+24(FP), R8
	MOVQ      into_base+32(FP), DI
	XORL      R9, R9               // candidates so far
	VPMOVZXBW places<>(SB), Z8
	TESTQ     CX, CX
	JZ        done

hit:
	MOVL          hit_lanes(SI), AX
	KMOVD         AX, K1
	VMOVDQU64     hit_scores(SI), Z0
	VPCOMPRESSW.Z Z0, K1, Z1
	VPCOMPRESSW.Z Z8, K1, Z2
	MOVL          hit_block(SI), DX
	SHLQ          $5, DX
	ADDQ          R8, DX
	VPBROADCASTQ  DX, Z3
	LEAQ          (DI)(R9*8), BX
	POPCNTL       AX, AX
	ADDQ          AX, R9

eight:
	VPMOVZXWQ X1, Z4
	VPMOVZXWQ X2, Z5
	VPSLLQ    $32, Z4, Z4
	VPADDQ    Z3, Z5, Z5
	VPORQ     Z4, Z5, Z5
	VMOVDQU64 Z5, (BX)
	SUBQ      $8, AX
	JLE       next
	VALIGNQ   $2, Z1, Z1, Z1
	VALIGNQ   $2, Z2, Z2, Z2
	ADDQ      $64, BX
	JMP       eight

next:
	ADDQ $hit__size, SI
	DECQ CX
	JNZ  hit

done:
	VZEROUPPER
	MOVQ R9, ret+56(FP)
	RET

// func betweenAVX512(dst, src []candidate, lo, hi int) int
TEXT ·betweenAVX512(SB), NOSPLIT, $0-72
	MOVQ         dst_base+0(FP), DI
	MOVQ         src_base+24(FP), SI
	MOVQ         src_len+32(FP), CX
	MOVQ         lo+48(FP), AX
	MOVQ         hi+56(FP), DX
	SUBQ         AX, DX
	VPBROADCASTQ AX, Z8
	VPBROADCASTQ DX, Z9
	XORL         R9, R9             // candidates so far
	MOVL         $0xff, R10
	JMP          more

eight:
	MOVL          $8, AX
	CMPQ          CX, AX
	CMOVQLT       CX, AX
	BZHIL         AX, R10, AX
	KMOVW         AX, K1
	VMOVDQU64.Z   (SI), K1, Z0
	VPSRLQ        $32, Z0, Z1
	VPSUBQ        Z8, Z1, Z1
	VPCMPUQ       $1, Z9, Z1, K1, K2
	VPCOMPRESSQ.Z Z0, K2, Z1
	VMOVDQU64     Z1, K1, (DI)(R9*8) // no further than what was read
	KMOVW         K2, AX
	POPCNTL       AX, AX
	ADDQ          AX, R9
	ADDQ          $64, SI
	SUBQ          $8, CX

more:
	TESTQ CX, CX
	JG    eight
	VZEROUPPER
	MOVQ  R9, ret+64(FP)
	RET

// MATCH sets a bit of into for each of 16 terms that is in the row, by present, and in the filter.
#define MATCH(offset, present, into) \
	VMOVDQU32.Z offset(AX), present, Z0 \
	VPSRLD      $5, Z0, Z1              \
	VPERMI2D    Z9, Z8, Z1              \
	VPRORVD     Z0, Z1, Z1              \
	VPTESTMD    Z10, Z1, present, into

// func matchAVX512(f *filter, cols []uint32, spans []span, into []match) int
TEXT ·matchAVX512(SB), NOSPLIT, $0-88
	MOVQ         f+0(FP), AX
	VMOVDQU64    (AX), Z8
	VMOVDQU64    64(AX), Z9
	MOVQ         cols_base+8(FP), R10
	MOVQ         spans_base+32(FP), SI
	MOVQ         spans_len+40(FP), CX
	MOVQ         into_base+56(FP), DI
	MOVL         $1, AX
	VPBROADCASTD AX, Z10
	VMOVDQU64    places<>(SB), Z11
	MOVQ         $-1, R8
	MOVL         $64, R9
	XORL         R11, R11              // matches so far
	XORL         R12, R12              // the row's number, in the high half
	MOVQ         $(1<<32), R15
	TESTQ        CX, CX
	JZ           done

row:
	MOVL span_start(SI), R13
	MOVL span_end(SI), R14

sixtyFour:
	LEAQ          (R10)(R13*4), AX
	MOVQ          R14, DX
	SUBQ          R13, DX
	CMPQ          DX, R9
	CMOVQGT       R9, DX
	BZHIQ         DX, R8, DX
	KMOVQ         DX, K1
	KSHIFTRQ      $16, K1, K2
	KSHIFTRQ      $32, K1, K3
	KSHIFTRQ      $48, K1, K4
	MATCH(0, K1, K1)
	MATCH(64, K2, K2)
	MATCH(128, K3, K3)
	MATCH(192, K4, K4)
	KUNPCKWD      K1, K2, K1
	KUNPCKWD      K3, K4, K3
	KUNPCKDQ      K1, K3, K1
	VPCOMPRESSB.Z Z11, K1, Z2
	LEAQ          (R12)(R13*1), AX
	VPBROADCASTQ  AX, Z3
	KMOVQ         K1, AX
	POPCNTQ       AX, AX
	LEAQ          (DI)(R11*8), BX
	ADDQ          AX, R11

sixteen:
	VPMOVZXBQ X2, Z4
	VPSRLDQ   $8, X2, X5
	VPMOVZXBQ X5, Z5
	VPADDQ    Z3, Z4, Z4
	VPADDQ    Z3, Z5, Z5
	VMOVDQU64 Z4, (BX)
	VMOVDQU64 Z5, 64(BX)
	VALIGNQ   $2, Z2, Z2, Z2
	ADDQ      $128, BX
	SUBQ      $16, AX
	JG        sixteen
	ADDQ      R9, R13
	CMPQ      R13, R14
	JB        sixtyFour
	ADDQ      R15, R12
	ADDQ      $span__size, SI
	DECQ      CX
	JNZ       row

done:
	VZEROUPPER
	MOVQ R11, ret+80(FP)
	RET
