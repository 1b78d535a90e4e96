; ModuleID = 'why.c'
source_filename = "why.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: nofree norecurse nosync nounwind memory(write, argmem: readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define dso_local void @clear(ptr noundef readonly captures(none) %image) local_unnamed_addr #0 !dbg !14 {
entry:
    #dbg_value(ptr %image, !25, !DIExpression(), !28)
    #dbg_value(i32 0, !26, !DIExpression(), !29)
  %0 = load i32, ptr %image, align 8, !dbg !30, !tbaa !32
  %cmp4 = icmp sgt i32 %0, 0, !dbg !36
  br i1 %cmp4, label %for.body.lr.ph, label %for.cond.cleanup, !dbg !37

for.body.lr.ph:                                   ; preds = %entry
  %pixels = getelementptr inbounds nuw i8, ptr %image, i64 8
  %1 = load ptr, ptr %pixels, align 8, !tbaa !38
  br label %for.body, !dbg !37

for.cond.cleanup:                                 ; preds = %for.body, %entry
  ret void, !dbg !39

for.body:                                         ; preds = %for.body.lr.ph, %for.body
  %indvars.iv = phi i64 [ 0, %for.body.lr.ph ], [ %indvars.iv.next, %for.body ]
    #dbg_value(i64 %indvars.iv, !26, !DIExpression(), !29)
  %arrayidx = getelementptr inbounds nuw i32, ptr %1, i64 %indvars.iv, !dbg !40
  store i32 0, ptr %arrayidx, align 4, !dbg !41, !tbaa !10
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1, !dbg !42
    #dbg_value(i64 %indvars.iv.next, !26, !DIExpression(), !29)
  %2 = load i32, ptr %image, align 8, !dbg !30, !tbaa !32
  %3 = sext i32 %2 to i64, !dbg !43
  %cmp = icmp slt i64 %indvars.iv.next, %3, !dbg !43
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !dbg !44, !llvm.loop !45
}

attributes #0 = { nofree norecurse nosync nounwind memory(write, argmem: readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7, !8}
!llvm.ident = !{!9}
!llvm.errno.tbaa = !{!10}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "why.c", directory: ".", checksumkind: CSK_MD5, checksum: "54d1f438ffb9ca0b97ec908b413887eb")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 2}
!8 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!9 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!10 = !{!11, !11, i64 0}
!11 = !{!"int", !12, i64 0}
!12 = !{!"omnipotent char", !13, i64 0}
!13 = !{!"Simple C/C++ TBAA"}
!14 = distinct !DISubprogram(name: "clear", scope: !1, file: !1, line: 4, type: !15, scopeLine: 4, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !24, keyInstructions: true)
!15 = !DISubroutineType(types: !16)
!16 = !{null, !17}
!17 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !18, size: 64)
!18 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "image", file: !1, line: 1, size: 128, elements: !19)
!19 = !{!20, !22}
!20 = !DIDerivedType(tag: DW_TAG_member, name: "width", scope: !18, file: !1, line: 1, baseType: !21, size: 32)
!21 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!22 = !DIDerivedType(tag: DW_TAG_member, name: "pixels", scope: !18, file: !1, line: 1, baseType: !23, size: 64, offset: 64)
!23 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !21, size: 64)
!24 = !{!25, !26}
!25 = !DILocalVariable(name: "image", arg: 1, scope: !14, file: !1, line: 4, type: !17)
!26 = !DILocalVariable(name: "x", scope: !27, file: !1, line: 5, type: !21)
!27 = distinct !DILexicalBlock(scope: !14, file: !1, line: 5, column: 3)
!28 = !DILocation(line: 0, scope: !14)
!29 = !DILocation(line: 0, scope: !27)
!30 = !DILocation(line: 5, column: 30, scope: !31)
!31 = distinct !DILexicalBlock(scope: !27, file: !1, line: 5, column: 3)
!32 = !{!33, !11, i64 0}
!33 = !{!"image", !11, i64 0, !34, i64 8}
!34 = !{!"p1 int", !35, i64 0}
!35 = !{!"any pointer", !12, i64 0}
!36 = !DILocation(line: 5, column: 21, scope: !31, atomGroup: 8, atomRank: 1)
!37 = !DILocation(line: 5, column: 3, scope: !27, atomGroup: 9, atomRank: 1)
!38 = !{!33, !34, i64 8}
!39 = !DILocation(line: 6, column: 1, scope: !14, atomGroup: 7, atomRank: 1)
!40 = !DILocation(line: 5, column: 42, scope: !31)
!41 = !DILocation(line: 5, column: 59, scope: !31, atomGroup: 4, atomRank: 1)
!42 = !DILocation(line: 5, column: 38, scope: !31, atomGroup: 5, atomRank: 2)
!43 = !DILocation(line: 5, column: 21, scope: !31, atomGroup: 2, atomRank: 1)
!44 = !DILocation(line: 5, column: 3, scope: !27, atomGroup: 3, atomRank: 1)
!45 = distinct !{!45, !46, !47, !48, !49}
!46 = !DILocation(line: 5, column: 3, scope: !27)
!47 = !DILocation(line: 5, column: 61, scope: !27)
!48 = !{!"llvm.loop.mustprogress"}
!49 = !{!"llvm.loop.unroll.disable"}
