//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// kernel.go defines what these do.
//
// Some processors, and any with the store-bypass mitigation, hold a load until
// the addresses of all earlier stores are known. So postings are loaded a round
// before their use, and no store's address is computed from a score.

// ADD_PAIR adds the two postings in reg, and refills it from offset(R10).
#define ADD_PAIR(reg, offset) \
	MOVL    reg, BX                \
	MOVQ    reg, AX                \
	MOVQ    offset(R10), reg       \
	MOVWLZX BX, DX                 \
	SHRQ    $32, AX                \
	MOVWLZX AX, CX                 \
	IMULQ   R8, BX                 \
	IMULQ   R8, AX                 \
	SARQ    $const_weightShift, BX \
	SARQ    $const_weightShift, AX \
	SUBW    BX, (DI)(DX*2)         \
	SUBW    AX, (DI)(CX*2)

// func scatter(tile *cells, postings []uint32, weight int64)
TEXT ·scatter(SB), NOSPLIT, $0-40
	MOVQ tile+0(FP), DI
	MOVQ postings_base+8(FP), SI
	MOVQ postings_len+16(FP), CX
	MOVQ weight+32(FP), R8
	NEGQ R8
	LEAQ -32(SI)(CX*4), R9 // the last place at which eight postings start
	CMPQ SI, R9
	JA   tail
	MOVQ (SI), R11
	MOVQ 8(SI), R12
	MOVQ 16(SI), R13
	MOVQ 24(SI), R14
	PCALIGN $32

eight:
	PREFETCHT0 192(SI)
	ADDQ       $32, SI
	MOVQ       SI, R10
	CMPQ       SI, R9
	CMOVQHI    R9, R10 // the last round must not read past the end
	ADD_PAIR(R11, 0)
	ADD_PAIR(R12, 8)
	ADD_PAIR(R13, 16)
	ADD_PAIR(R14, 24)
	CMPQ       SI, R9
	JBE        eight

tail:
	ADDQ $32, R9
	CMPQ SI, R9
	JAE  done

one:
	MOVL    (SI), AX
	MOVWLZX AX, DX
	IMULQ   R8, AX
	SARQ    $const_weightShift, AX
	SUBW    AX, (DI)(DX*2)
	ADDQ    $4, SI
	CMPQ    SI, R9
	JB      one

done:
	RET

// func prefetchRuns(postings []uint32, runs []uint64, cursors []cursor, tile int)
TEXT ·prefetchRuns(SB), NOSPLIT, $0-80
	MOVQ  postings_base+0(FP), DI
	MOVQ  runs_base+24(FP), R8
	MOVQ  cursors_base+48(FP), SI
	MOVQ  cursors_len+56(FP), CX
	MOVQ  tile+72(FP), DX
	TESTQ CX, CX
	JZ    done

cursor:
	MOVL       cursor_run(SI), AX
	LEAQ       (DI)(AX*4), AX
	CMPW       (cursor_run+6)(SI), DX
	CMOVQNE    SI, AX                 // a later tile's run: fetch what is at hand
	PREFETCHT0 (AX)
	PREFETCHT0 64(AX)
	PREFETCHT0 128(AX)
	MOVL       cursor_at(SI), AX
	PREFETCHT0 (R8)(AX*8)
	ADDQ       $cursor__size, SI
	DECQ       CX
	JNZ        cursor

done:
	RET

// func prefetchRows(cols []uint32, values []float32, spans []span)
TEXT ·prefetchRows(SB), NOSPLIT, $0-72
	MOVQ  cols_base+0(FP), R9
	MOVQ  values_base+24(FP), R10
	MOVQ  spans_base+48(FP), SI
	MOVQ  spans_len+56(FP), CX
	MOVL  $48, R8
	TESTQ CX, CX
	JZ    done

row:
	MOVL       span_start(SI), BX
	MOVL       span_end(SI), DX
	SUBL       BX, DX
	LEAQ       (R9)(BX*4), AX
	LEAQ       (R10)(BX*4), BX
	CMPQ       DX, R8
	CMOVQGT    R8, DX
	PREFETCHT0 (AX)
	PREFETCHT0 (BX)
	PREFETCHT0 (AX)(DX*2)
	PREFETCHT0 (BX)(DX*2)
	PREFETCHT0 -4(AX)(DX*4)
	PREFETCHT0 -4(BX)(DX*4)
	ADDQ       $span__size, SI
	DECQ       CX
	JNZ        row

done:
	RET

// func dotSSE2(weights *float32, cols *uint32, values *float32, row span, later uint32) float64
TEXT ·dotSSE2(SB), NOSPLIT, $0-48
	MOVQ weights+0(FP), DI
	MOVQ cols+8(FP), SI
	MOVQ values+16(FP), DX
	MOVL later+32(FP), AX
	LEAQ (SI)(AX*4), R9
	LEAQ (DX)(AX*4), R10
	MOVL row_start+24(FP), AX
	MOVL row_end+28(FP), R8
	SUBL AX, R8
	LEAQ (SI)(AX*4), SI
	LEAQ (DX)(AX*4), DX

	// The first term counts here only if that leaves an even number.
	MOVQ     R8, CX
	ANDL     $1, CX
	MOVL     (SI), AX
	MOVL     (DI)(AX*4), AX
	IMULL    CX, AX
	MOVL     AX, X0
	MOVSS    (DX), X1
	CVTSS2SD X0, X0
	CVTSS2SD X1, X1
	MULSD    X1, X0
	CMPQ     CX, R8
	JGE      done
	PCALIGN  $32

pair:
	MOVL       (SI)(CX*4), AX
	MOVL       4(SI)(CX*4), BX
	PREFETCHT0 (R9)(CX*4)
	PREFETCHT0 (R10)(CX*4)
	MOVSS      (DI)(AX*4), X1
	MOVSS      (DI)(BX*4), X2
	UNPCKLPS   X2, X1
	CVTPS2PD   X1, X1
	CVTPS2PD   (DX)(CX*4), X2
	MULPD      X2, X1
	ADDSD      X1, X0           // one at a time, in column order
	UNPCKHPD   X1, X1
	ADDSD      X1, X0
	ADDQ       $2, CX
	CMPQ       CX, R8
	JLT        pair

done:
	MOVSD X0, ret+40(FP)
	RET

// func siftAVX2(tile *cells, lo, hi int, cut uint16) uint64
TEXT ·siftAVX2(SB), NOSPLIT, $0-40
	MOVQ         lo+8(FP), DI
	MOVQ         hi+16(FP), CX
	SUBQ         DI, CX
	SHLQ         $6, DI
	ADDQ         tile+0(FP), DI
	MOVWLZX      cut+24(FP), AX
	VMOVD        AX, X0
	VPBROADCASTW X0, Y0
	VPXOR        Y3, Y3, Y3
	SHLQ         $6, CX
	XORL         DX, DX         // a bit for each block, from the last to the first
	PCALIGN      $32

block:
	VMOVDQU  -64(DI)(CX*1), Y1
	VMOVDQU  -32(DI)(CX*1), Y2
	VPSUBUSW Y0, Y1, Y1
	VPSUBUSW Y0, Y2, Y2
	VMOVDQU  Y1, -64(DI)(CX*1)
	VMOVDQU  Y2, -32(DI)(CX*1)
	VPOR     Y1, Y2, Y1
	VPTEST   Y1, Y3            // sets the carry if all is 0
	ADCQ     DX, DX
	SUBQ     $64, CX
	JG       block

	VZEROUPPER
	MOVQ hi+16(FP), AX
	MOVQ lo+8(FP), CX
	SUBQ AX, CX
	MOVQ $-1, AX
	SHRQ CX, AX        // a bit for each of the hi-lo blocks
	XORQ AX, DX
	MOVQ DX, ret+32(FP)
	RET

// ADD_TERM adds the term at BX to Y0 and Y1, the block that starts at slot CX, and steps to the next term.
// Y11 has the high byte of each word set.
#define ADD_TERM \
	MOVQ         frequentTerm_levels(BX), AX \
	VPBROADCASTD frequentTerm_weight(BX), Y4 \
	VMOVDQU      (AX)(CX*1), Y3              \
	VPSLLW       $8, Y3, Y2                  \
	VPAND        Y11, Y3, Y3                 \
	VPMULHUW     Y4, Y2, Y2                  \
	VPMULHUW     Y4, Y3, Y3                  \
	VPADDUSW     Y2, Y0, Y0                  \
	VPADDUSW     Y3, Y1, Y1                  \
	ADDQ         $frequentTerm__size, BX

// func addColumnsAVX2(tile *cells, blocks []uint16, terms []frequentTerm, peaks []blockScores)
TEXT ·addColumnsAVX2(SB), NOSPLIT, $0-80
	MOVQ     tile+0(FP), DI
	MOVQ     blocks_base+8(FP), SI
	MOVQ     blocks_len+16(FP), R9         // blocks left
	MOVQ     terms_base+32(FP), R10
	MOVQ     terms_len+40(FP), R11
	IMUL3Q   $frequentTerm__size, R11, R11
	ADDQ     R10, R11                      // end of terms
	MOVQ     peaks_base+56(FP), R8
	MOVQ     peaks_len+64(FP), R13
	SHLQ     $6, R13
	ADDQ     R8, R13                       // end of peaks
	MOVQ     R8, R12                       // the next peak
	VPCMPEQW Y11, Y11, Y11
	VPSLLW   $8, Y11, Y11
	TESTQ    R9, R9
	JZ       done

block:
	MOVWLZX (SI), CX
	SHLQ    $5, CX
	VMOVDQU (DI)(CX*2), Y0
	VMOVDQU 32(DI)(CX*2), Y1
	MOVQ    R10, BX
	JMP     next
	PCALIGN $32

term:
	ADD_TERM

next:
	CMPQ    BX, R11
	JB      term
	VMOVDQU Y0, (DI)(CX*2)
	VMOVDQU Y1, 32(DI)(CX*2)
	VPMAXUW (R12), Y0, Y0
	VPMAXUW 32(R12), Y1, Y1
	VMOVDQU Y0, (R12)
	VMOVDQU Y1, 32(R12)
	ADDQ    $64, R12
	CMPQ    R12, R13
	CMOVQEQ R8, R12
	ADDQ    $2, SI
	DECQ    R9
	JNZ     block

done:
	VZEROUPPER
	RET

// func finishAVX2(tile *cells, first int, blocks []uint16, terms []frequentTerm, base, floor uint16, hits []hit) int
TEXT ·finishAVX2(SB), NOSPLIT, $0-104
	MOVQ         tile+0(FP), DI
	MOVQ         first+8(FP), R8
	MOVQ         blocks_base+16(FP), SI
	MOVQ         blocks_len+24(FP), R9
	LEAQ         (SI)(R9*2), R9               // end of blocks
	MOVQ         terms_base+40(FP), R10
	MOVQ         terms_len+48(FP), R11
	IMUL3Q       $frequentTerm__size, R11, R11
	ADDQ         R10, R11                     // end of terms
	MOVWLZX      base+64(FP), AX
	VMOVD        AX, X8
	VPBROADCASTW X8, Y8
	MOVWLZX      floor+66(FP), AX
	VMOVD        AX, X9
	VPBROADCASTW X9, Y9
	VPXOR        Y10, Y10, Y10
	VPCMPEQW     Y11, Y11, Y11
	VPSLLW       $8, Y11, Y11
	MOVQ         hits_base+72(FP), R12        // the next hit
	XORL         R13, R13                     // hits so far
	CMPQ         SI, R9
	JAE          done

block:
	LEAQ     4(SI), DX
	CMPQ     DX, R9
	CMOVQCC  SI, DX
	MOVWLZX  (DX), DX
	SHLQ     $5, DX
	ADDQ     R8, DX               // the first slot of the block after next
	MOVWLZX  (SI), CX
	SHLQ     $5, CX
	VPADDUSW (DI)(CX*2), Y8, Y0
	VPADDUSW 32(DI)(CX*2), Y8, Y1
	VMOVDQU  Y10, (DI)(CX*2)
	VMOVDQU  Y10, 32(DI)(CX*2)
	ADDQ     R8, CX               // the block's first slot
	MOVQ     R10, BX
	CMPQ     BX, R11
	JAE      compare
	PCALIGN  $32

term:
	ADD_TERM
	PREFETCHT0 (AX)(DX*1)
	CMPQ       BX, R11
	JB         term

compare:
	VPMAXUW   Y0, Y1, Y2
	VPMAXUW   Y2, Y9, Y3
	VPCMPEQW  Y2, Y3, Y2
	VPTEST    Y2, Y2
	JZ        next
	VMOVDQU   Y0, hit_scores(R12)
	VMOVDQU   Y1, (hit_scores+32)(R12)
	VPSUBUSW  Y0, Y9, Y0               // 0 where the score reaches the floor
	VPSUBUSW  Y1, Y9, Y1
	VPACKSSWB Y1, Y0, Y0               // saturating as signed keeps 0 apart from the rest
	VPCMPEQB  Y10, Y0, Y0
	VPERMQ    $0xd8, Y0, Y0            // packing went by halves
	VPMOVMSKB Y0, AX
	MOVL      AX, hit_lanes(R12)
	MOVWLZX   (SI), AX
	MOVL      AX, hit_block(R12)
	ADDQ      $hit__size, R12
	INCQ      R13

next:
	ADDQ      $2, SI
	CMPQ      SI, R9
	JB        block

done:
	VZEROUPPER
	MOVQ R13, ret+96(FP)
	RET
