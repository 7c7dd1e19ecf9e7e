import { anyOf, someOf } from "./words";

/**
 * The words for each meaning in other languages than English, whose richer patterns stand where they are used.
 * A line has the languages of one family: Romance, Germanic, Slavic, then Turkish, Indonesian and Vietnamese, then
 * Chinese, Japanese and Korean. `^` and `$` tie a word to the ends of its label, where it means something else inside one.
 */
const WORDS = {
  owner: `
    (preguntas|perguntas|questões|questions|domande|dudas|dúvidas) (abiertas|em aberto|ouvertes|aperte|pend\\w+), decis\\w+ (pend\\w+|em aberto|abiertas), décisions (en attente|à prendre), à décider,
    (acci\\w+|aç\\w+|actions?|azioni) (requer\\w+|necess?\\w+|requises?|richieste|manua\\w+|manuelles), (depende|precisa|requiere|necesita) d[eo]l? (você|ti|usuário|dono),
    offene (fragen|entscheidungen), braucht dich, manuelle schritte, open vragen, öppna frågor,
    (открытые|відкриті) (вопросы|питання), (необходимые|требуемые|ручные|необхідні) (действия|дії), (требует|нужно|ждет) (от \\S+|решени\\S+), otwarte pytania, wymagane działania,
    açık sorular, karar bekleyen\\S*, pertanyaan terbuka, câu hỏi mở,
    待(确认|確認|决定|決定|决策|拍板), 需要?(用户|你|人工).*, 要確認, 未決, 確認事項, (확인|결정|판단) (필요|대기), 미결,
    (pendências|pendientes) (para|de) decis\\w+, (esperando|aguardando) (decis|aprova|aproba)\\w+, decisioni (aperte|da prendere), (zu klären|entscheidung(en)? (nötig|offen|ausstehend)), (нужны решения|вопросы к \\S+),
    cần (quyết định|xác nhận), (perlu|menunggu) keputusan, 开放问题, 待(定|讨论|討論)(问题|問題|事[项項]), (判断|確認|承認)待ち, (사용자|유저) (확인|조치|작업), 열린 질문`,
  blockers: `
    bloqu[eé]os?, bloqueios?, bloquead(or)?[oae]?s?, bloqueantes?, impedimentos, blocages?, bloquée?s?, bloquants?, blocchi, bloccanti,
    blockiert, blockaden?, hindernisse, blokkades, geblokkeerd, blockerare,
    блокер\\S*, блокатор\\S*, ^блокировки$, заблокировано, заблоковано, blokery, blokady, zablokowane,
    engeller, engelleyiciler, hambatan, penghambat, kendala, trở ngại, bị chặn, vướng mắc,
    (?<!非)阻塞, 阻碍, 阻礙, 卡点, 受阻, ブロッカー, ブロック中, 블로커, 차단 (요소|사항), ^차단$, 막힌,
    bloqueadas por, obstáculos, ostacoli, bloccat[oi], blockierende?, woran hängt es, (что|що) (блокирует|мешает|блокує), блокирующ\\S+, препятствия, engel(leyici)?, blokaj(lar)?, terblokir, 阻断项, 障碍, 障害事項, 블로킹, 차단됨`,
  doing: `
    en (curso|progreso|proceso|desarrollo), em (andamento|progresso|desenvolvimento|curso), en cours, in (corso|sviluppo|lavorazione), parcialmente \\S+, (tareas|tarefas|tâches) (actuales|atuais|actuelles), în (lucru|curs|desfășurare),
    in (arbeit|bearbeitung|entwicklung|uitvoering|ontwikkeling), ^bezig$, mee bezig, pågår, pågående, i gang,
    (в|у) (работе|процессе|разработке|роботі|процесі|розробці), частично \\S+, (текущие задачи|поточні завдання), w (trakcie|toku), rozpracováno,
    devam ed(en|iyor)\\S*, yapılıyor, sedang (dikerjakan|berjalan|berlangsung), dalam (proses|pengerjaan|pengembangan), đang (làm|thực hiện|phát triển|tiến hành|triển khai),
    [进進]行中, 正在(进行|開發|开发|做|進行), (开发|開發|開発|作業|実装|対応)中, 部分(完成|实现), (진행|작업|개발) ?중,
    (trabajo|tareas?) activ[oa]s?, (trabalho|tarefas?) ativ[oa]s?, laufende (arbeiten|aufgaben), aktuelle aufgaben, üzerinde çalışılan\\S*, geliştiriliyor, sedang dikembangkan, đang (xử lý|dở), 处理中, 着手中, 仕掛か?り, 구현 ?중`,
  partial: `a medias, a meio, (en|em) (revisión|revisão|pruebas|testes?), parcial, partiel(le)?, parziale, incomplet[oa], teilweise, частично, częściowo, kısmen, sebagian, 部分, 一部, 부분, 보류, 대기,
    parcialmente, partiellement, parzialmente, (aguardando|esperando)( \\S+)?, (en|in) (attente|espera|attesa|pausa), em espera, pausad[oa], bloquead[oa], bloqué, blockiert, wartet, pausiert, ожида\\S+, отложено, заблокировано,
    bekliyor, beklemede, menunggu, tertunda, (đang )?chờ( \\S+)?, một phần, 暂停, 等待中?, 阻塞, 保留, 未検証,
    planlandı, belum, proses, chưa`,
  next: `
    (próxim[oa]s?|siguientes?|prochaine?s?|prossim[oiae]) (\\S+ )?(pas+[oi]s?|etapas?|étapes?|tareas?|tarefas?|tâches?|aç\\w+|acci\\w+|actions?|attività|fas[ei]s?|phases?|sprints?|ses+\\w+|func\\w+|fonc\\w+|mejoras|melhorias|entregas?|hitos?|marcos?|objetivos?|objectifs?|prioridades?|implementa\\w+|vers\\w+|bloques?|trabajos?),
    ^(próxim[oa]s?|siguientes?|a seguir|à venir|em breve|próximamente|ideas|ideias|idées|idee)$, pend[ie]+ntes?, pendências?, ^falta(m|n|ntes?|ndo)?, (que|qué|cosa) (ainda |aún )?(falta|queda|sigue|manca|reste|resta), restante?s?,
    (por|a|à|da) (hacer|fazer|faire|fare|implementar|implementare|implémenter|corrigir|corriger|desarrollar), plane[jn]?ad[oa]s?, planificad[oa]s?, prévue?s?,
    (no|não|non) (implement|inici|complet|conclu|empez)(ad|id|at)[oai]s?, (non|pas)( encore)? (implémenté|fait|commencé|terminé)e?s?, ser feit[oa]s?,
    următor\\w+, următoare\\w*, (de|trebuie) (făcut|implementat), ce (urmează|a rămas|lipsește),
    n(ä|ae)chste[rns]?, ^offen(e|es)?( (punkte|aufgaben|themen|todos))?$, noch (offen|zu \\w+|nicht \\w+), zu (tun|erledigen), geplante?, ausstehende?, ^später$, fehlt, fehlende, ^ideen$,
    volgende, (te|nog) (doen|bouwen), openstaande?, open (punten|taken|acties|eindjes), actiepunten, vervolgstappen, nog (open|niet \\w+), ^gepland$, nästa, att göra, återstår, kvarstående, næste, neste (steg|skritt), gjenstår,
    (текущие |поточні )?(приоритеты|пріоритети)$, следующ\\S+, дальнейш\\S+, ближайш\\S+, ^далее$, (что|що) (делать |робити )?(дальше|далі), остал[оа]сь, оставш\\S+, залишилось, предстоит, (нужно|надо|треба|потрібно) \\S+т[ьи], ^(сделать|доделать|очередь|идеи|ідеї)$, в очереди,
    план(ы|ах|и)$, план (работ|развития|действий), (за)?планир\\S+, заплановано, наступн\\S+, не (сделано|реализовано|готово|начато|зроблено),
    następn\\w+, kolejne (kroki|zadania), co (dalej|zostało), do zrobienia, planowane, další kroky, zbývá,
    (sonraki|sıradaki|gelecek|kalan|bekleyen|planlanan|eksik)\\S*, yapılacak\\S*, selanjutnya, berikutnya, belum \\S+, rencana, (akan|perlu|harus) di\\S+, tersisa,
    tiếp theo, kế tiếp, cần (làm|thực hiện|hoàn thiện|bổ sung), còn (lại|thiếu), chưa (làm|xong|có|hoàn \\S+|triển khai|thực hiện), sắp tới, kế hoạch,
    下一?(步|阶段|階段|轮|次|个|周), 接下[来來], [后後][续續], 待(开始|办|辦|做|完成|实现|實現|實作|开发|開發|处理|處理|优化|改进|解决|修复|完善|补充), 尚未, 未(完成|实现|實現|开始|開始), 剩[余餘], 遗留, 建议行动, 行动(项|计划), [计規规計][划劃]中,
    ^次[のにはへ回期], 今後, 残(り|作業|タスク|課題|件), 未(実装|完了|着手|対応), やること, 予定$,
    ^다음, 백로그, 아직 (없는|안), バックログ, 열린 항목, 작업 대기, 향후, 추후, 앞으로, 남은, 잔여, 할 ?일, 해야 할, 예정, 미(완료|구현|완성), 액션 아이템,
    (próxim[oa]s?|siguientes?) (\\S+ )?(trabalhos?|pasos?|módulos?|itens|ações|metas?|cambios|ciclo|semana|iteraci\\w+|iteraç\\w+), (pasos?|passos?|étapes?|passi|tareas?) (siguientes?|seguintes?|suivante?s?|successiv[oi]|a seguir), lo que (viene|resta), (trabajo|trabalho|puntos|pontos|temas|itens) (abiertos?|em aberto|abertos?), ^em aberto$,
    (mejoras|melhorias|améliorations|miglioramenti) (sugeridas|propuestas|posibles|possíveis|recomendadas|possibles|possibili), plan[o]? de (acción|ação), sin (empezar|implementar|iniciar), ^la suite$, (à|a) (venir|finir|terminer|compléter|tester), reste à \\w+, manquante?s?, points ouverts, da (completare|finire|testare), mancant[ei], rimanent[ei], in sospeso, pianificat[oaie], punti aperti,
    offene[rn]? (punkte?|aufgaben|themen|todos|arbeiten|baustellen), was (noch )?(kommt|ansteht|bleibt|offen ist), wie (geht es|gehts|es) weiter, weitere schritte, weiteres vorgehen, verbleibende?, restarbeiten, anstehende?, in planung, nicht (begonnen|implementiert|umgesetzt|gestartet), ^ausblick$,
    (за)?лишил[ои]с[ья], (що|что) (треба |потрібно |надо )?(зробити|сделать|доделать), подальш\\S+, (открытые|відкриті) (задачи|пункты|завдання), требует(ся)? (доработ|реализ)\\S+, не (реалізовано|розпочато|завершено), недоделки, к (выполнению|реализации), pozostał\\w+, dalsze kroki,
    yapılması gereken\\S*, yapılmadı, başlanmadı, tamamlanmayan\\S*, açık (işler|konular|maddeler), sırada, tahap lanjutan, yang (masih )?kurang, sisa (pekerjaan|tugas), (việc|phần) (cần|còn|chưa) \\S+, chưa bắt đầu, dự kiến, tồn đọng,
    [还還](需|没|沒|未), 需要(完成|实现|做|改进|完善), 待(测试|測試|验证|驗證|执行|启动|推进), [后後][续續], 近期(计划|目标|任务), [开開][发發][计計][划劃], 明[日天](计划|任务), ネクスト(ステップ|アクション), これから, 未(解決|実施), 積み残し, 残っている, 차기, 미(착수|해결|진행), (구현|작업|개선) 필요, 후속 (작업|과제),
    (acci|aç)\\w+ recomendadas?, empfohlene (schritte|maßnahmen), рекомендуемые (шаги|действия),
    offene (issues|arbeit), prochaines? priorités?, prossim[oi] steps?, незаверш\\S+, další krok, 尚需, 下[周週], 次アクション,
    (ancora da|aún por|todavía por|ainda por|encore à) \\w+(ar|er|ir|re), 次の(アクション|ステップ|タスク|作業)`,
  /** What the next session should know, or when it will be. */
  briefs: `
    ^(notas?|contexto|consejos|dicas|notes|contexte|note|hinweise?|notizen|kontext|tipps|заметки|контекст|подсказки|нотатки|catatan|ghi chú|lưu ý) (para|pour|per|für|для|untuk|cho), için notlar,
    nächste aktualisierung, следующее обновление, (注意事[项項]|须知|申し送り|注意点|참고 ?사항|주의 ?사항)$`,
  following: `siguientes, seguintes, suivante?s, seguenti, volgende, следующ\\S+, наступн\\S+`,
  distant: `
    futur[oai]?s?, (améliorations|évolutions|fonctionnalités) futures?, plus tard, más adelante, mais tarde, più avanti, на потом, hoja de ruta, feuille de route, zukünftige?, toekomstige?, framtida,
    будущ\\S+, перспективн\\S+, бэклог, дорожная карта, tương lai, 未[来來], 路线图, 将来, ロードマップ, 로드맵,
    (largo|longo|mediano|médio) p[lr]azo, (long|moyen) terme, (lungo|medio) termine, fahrplan, zukunft, (lang|mittel)fristige?, (долго|средне)срочн\\S+, yol haritası, uzun vade\\S*, jangka panjang, masa depan, lộ trình, dài hạn, [长長]期(计划|目标|规划|目標), 路線圖, 장기`,
  /** The state alone, as in a cell. */
  done: `
    hech[oa]s?, feit[oa]s?, fait(e?s)?, fatt[oi], complet(ad|at)[oai]s?, ^complet[oa]s?$, conclu[ií]d[oa]s?, terminad[oa]s?, terminée?s?, finalizad[oa]s?, realizad[oa]s?, réalisée?s?, resuelt[oa]s?, resolvid[oa]s?, résolue?s?, corr[ei]gid[oa]s?, cerrad[oa]s?, făcut, finalizate?,
    erledigte?, fertig, abgeschlossene?, behoben, klaar, gedaan, afgerond, voltooid, klart, färdigt?, ferdig, færdig,
    готово?, сделано, выполнен(о|а|ные)?, заверш[её]н(о|а|ные)?, закрыто, исправлено, зроблено, виконано, zrobione, ukończone, zakończone, gotowe, hotovo,
    tamamlan(dı|an|anlar), bitti, yapıl(dı|anlar), (sudah )?selesai, (đã )?(hoàn thành|xong), đã làm,
    已完成, (?<![需待要])完成$, 已(解决|解決|修复|修復), 完了$, 完了(済み?|項目|した|タスク), (対応|解決)済み?, 완료$, 완료(된|됨|한| (항목|작업|사항|기능)), 해결(된|됨),
    fechad[oa]s?, achevée?s?, risolt[oi], chius[oi], gelöste?, geschlossen, fertiggestellte?, решено, решенные, закрыт[аы]?, выполнены, завершены, çözül(dü|en)\\S*, tamamlanmış, terselesaikan, hoàn tất, đã (sửa|giải quyết), 已(关闭|结束|归档)`,
  /** It is built or it runs, which says how a part stands and does not close a task list. */
  works: `
    implementad[oa]s?, implémentée?s?, implementat[oi], listos?, pront[oa], prête?, funciona(ndo)?, ^(funcional|operativ[oa]s?|operacional)$, funzionante, fonctionne(l|lle)?, opérationnel(le)?, entregues?, desplegad[oa],
    implementierte?, umgesetzte?, funktioniert, läuft, geïmplementeerd, werkt, fungerar,
    реализован\\S*, (выполни|реализова|сдела)ли, работает, працює, реалізовано, готовы?, готова, готовий, działa, zaimplementowane,
    çalışıyor, hazır, berfungsi, siap, hoạt động, sẵn sàng, đã triển khai,
    已(实现|實現|實作|上线|上線|部署|发布|交付|支持|验证), 実装(済み?|されて), 稼働中, 구현(된|됨), 운영 중,
    fonctionnent, funcionan, funcionam, funziona, funktionsfähig, einsatzbereit, работают, çalışan(lar)?, sudah (jalan|dibuat|diimplementasi\\S*), đã (có|thực hiện), 已(具备|就绪|跑通|落地), 動作(確認済み?|する), できること, 정상 (동작|작동),
    sudah dikerjakan, ^(tamam|済)$`,
  /** In a sentence, these too say how far something is. */
  progress: `
    complet[oa]s?, funciona(l|les|is), opera(tiv[oa]s?|cional), a[c]?tualmente, actuellement, produ(cción|ção), derzeit, aktuell, vollständig, produktionsklart?,
    сейчас, готов\\S+, saat ini, hiện tại, 完成, 完了, 通过, 目前, 当前, 現在, 완료, 완성, 현재,
    pront[oa]s?, list[oa]s?, estable, estável, stabil[e]?, lauffähig, laufen, стабил\\S+, şu an(da)?, sudah, đã, 已[经經]?, 正在, 稼働, 済み, 동작`,
  whole: `
    proyecto, projeto, projet, progetto, projekt\\w*, aplica(ción|ção), sistema, tod[oa]s, про[еє]кт\\S*, систем[аы], приложение, сервер, все, proje, proyek, dự án, 项目, 專案, 全部, プロジェクト, 프로젝트, 전체`,
  not: `no, não, non, pas, sin, sem, nicht, niet, ej, inte, не, nie, tidak, belum, chưa, không, 未, 不`,
  past: `
    historial, histórico, historique, (últimos|últimas) (cambios|alterações|mudanças), (cambios|mudanças|alterações) reci?entes, logros,
    verlauf, letzte änderungen, история, (последние|недавние) изменения, останні зміни, ostatnie zmiany, geçmiş\\S*, riwayat, lịch sử,
    [历歷]史, (更新|变更)(日志|记录), 最近(更新|变更|改动)$, 履歴, やったこと, 이력, 내역, 한 일,
    (registro|journal) de[s]? (cambios|alterações|mudanças|modifications), dernières (modifications|avancées), ultime modifiche, conquistas, änderungsprotokoll, журнал изменений, достижения, son değişiklikler, perubahan terbaru, thay đổi gần đây, 近期(更新|变更), 最近の(変更|更新), 최근 (변경|작업)`,
  ruledOut: `fuera de alcance, fora d[eo] escopo, hors périmètre, descartad[oa]s?, verworfen, отклонено, отменено, 不做, 范围外, 対象外, 범위 (밖|외),
    rechazad[oa]s?, rejeitad[oa]s?, cancelad[oa]s?, abandonnée?s?, annulée?s?, scartat[oi], fuori (ambito|scope), abgelehnt, nicht geplant, nicht (in|im) (scope|umfang), buiten scope, bewusst nicht, (свідомо|сознательно|осознанно|намеренно), не планируется, kapsam dışı, iptal, di luar (cakupan|lingkup), ngoài phạm vi, 已(取消|放弃|废弃), 非目标, やらないこと, 見送り, 제외`,
  summary: `
    ^(estado|estatus|état|statut|stato|situa(ción|ção|tion)|progres+o|avance|andamento|avancement|resum(en|o)|résumé|riepilogo|conclus(ión|ão))( (de|do|da|du|del) .+)?$,
    (estado|status|état|statut|stato|situa\\w+|progres+o|avance|resum\\w+|fase|phase|foco|etapa|sprint|objetivo|tarea|tarefa|trabajo) (a[c]?tual|actuel(le)?|attuale|general|geral|global|final|e[jx]ecutivo), status (do projeto|del proyecto), (stare|stadiu|status)\\w* (curent|actual)ă?, (dónde|onde) (estamos|paramos), où (on en est|en sommes nous),
    ^(projekt ?|gesamt)?(stand|fortschritt|zusammenfassung|fazit|samenvatting|voortgang|sammanfattning|nuläge)$, (projekt|gesamt) ?status, (aktuelle[rs]?|huidige|nuvarande) (stand|status|phase|fase|fokus|focus|zustand), stand van zaken,
    ^(статус|состояние|стан|прогресс?|итоги?|резюме|сводка|сейчас|кратко|готовность)( про[еє]кт[ау])?$, (текущ|общ|поточн|загальн)\\S+ (статус|состояние|стан|этап|етап|фаза|фокус|задача|прогресс?|готовн\\S+), где (мы|остановились),
    ^(stan|stav|podsumowanie)( projektu)?$, status projektu, (aktualny|obecny|bieżący|aktuální) (stan|status|stav|etap),
    ^(durum|özet|ringkasan|progres|trạng thái|tình trạng|tiến độ|tóm tắt)$, (mevcut|güncel|genel|proje|son) (durum|aşama|faz)\\S*, (status|kondisi|fase|fokus) (saat ini|sekarang|terkini|proyek), (trạng thái|tình trạng|tiến độ|giai đoạn) (hiện tại|dự án|tổng thể|chung),
    ^(状态|狀態|状態|进度|進度|[现現][状狀况況]|总结|摘要|结论|ステータス|まとめ|サマリー?|상태|현황|요약|진행률)$, ([当當]前|目前|[总總整][体體]|项目|專案|开发|最新|現在の?|全体の?).{0,4}(状态|狀態|状態|[进進][度展捗]|[阶階]段|焦点|重点|工作|任务|目标|成果|情况|[现現][状狀]|结论|状況|作業|フェーズ|フォーカス|ステータス), ^進捗, 現在地, 一句话,
    (현재|전체|프로젝트|개발) ?(\\S+ )?(상태|상황|현황|진행\\S*|작업|단계|목표|위치), ^진행 ?(상황|현황|상태), 한 ?줄 요약,
    ^(en resumen|em resumo|en bref|in breve|in sintesi|sintesi|synthèse|bilan|punto de situación|ponto de situação|foco|enfoque actual)$, état (d ?avancement|des lieux), stato (di avanzamento|dei lavori),
    ^(kurz(fassung|stand|status|überblick)|ist ?(stand|zustand)|auf einen blick|(entwicklungs|arbeits|umsetzungs)stand)$, wo (stehen wir|wir stehen|sind wir), ^(коротко|вкратце|главное|підсумок)$, (краткое резюме|краткая сводка|де ми),
    ^(şu an(ki durum)?|ilerleme( durumu)?|kısa özet|durum özeti|nerede kaldık|kesimpulan|tổng kết|hiện trạng)$, ringkasan (status|progres|eksekutif), (progres|posisi) (saat ini|keseluruhan|terakhir),
    ^(总览|總覽|概况|状态(总览|概览|摘要)|进度(总览|概览)|执行摘要|总进度|完成度|現在|いまの状態|今の状況|結論|지금 상태|결론)$,
    aktuelle[rs]? (projekt\\w+|lage), ^stand heute$, où en est le projet, ^что сейчас$, на ч[её]м остановились, status terakhir, tình hình hiện tại, tổng quan tiến độ, ^(现状概述|ステータス概要)$`,
  about: `
    ^(descripción|descrição|descrizione|visão geral|visión general|vue d ?ensemble|présentation|panoramica|objetivo|objectif|obiettivo|qué es|o que é)( (general|geral|d\\w+ \\w+))?$,
    ^(projekt)?(überblick|übersicht|beschreibung|ziel|overzicht)$, ^(описание|обзор|цель|опис|о)( про[еє]кт[аеу])?$, ^opis( projektu)?$, genel bakış, gambaran umum, ^deskripsi, ^(tổng quan|giới thiệu),
    ^(项目|專案|プロジェクト)?(概[述要况览覽]|[简簡]介|定位)$, ^(프로젝트 )?(개요|소개)$,
    ^(sobre (o|el) proje[c]?to|acerca del proyecto|à propos|zielbild|projektziel|worum geht es|что это|що це|proje (özeti|hakkında|tanımı)|amaç|tentang( proyek)?|tujuan|mục tiêu|项目(目标|背景|描述)|目的|프로젝트 목표)$`,
  criteria: `
    crit[eèé]ri(os?)? d[ei] (aceptación|aceit\\w+|éxito|sucesso|accettazione), critères d ?(acceptation|e succès), (akzeptanz|abnahme|erfolgs)kriterien, acceptatiecriteria,
    критери[иї], kryteria, kabul kriterleri, tiêu chí, [验驗]收(标准|標準|条件), 完成(标准|定义), 受け入れ(基準|条件), 完了条件, (완료|성공) (조건|기준|지표)`,
  guide: `
    ^(índice|sumário|sommaire|contenido|leyenda|legenda|légende|referencias|referências|références|riferimenti|recursos|ressources)$, (enlaces|links|liens) [úu]tile?i?s,
    ^(inhalt(sverzeichnis)?|legende|referenzen|inhoud)$, ^(содержание|оглавление|легенда|(условные )?обозначения|(полезные )?ссылки|spis treści)$, ^(içindekiler|daftar isi|keterangan|referensi|mục lục|chú thích)$,
    ^(目[录錄次]|[图圖]例|凡例|목차|범례)$, (状态|标记|符号)说明, 参考(资料|链接|文档|資料), 相关(文档|链接), 関連(ドキュメント|リンク), 참고 (자료|문서), 관련 문서`,
  howTo: `
    ^(c[oó]mo|comment|come) \\w+(ar|er|ir|re), ^c[oó]mo funciona, ^instru(cciones|ções), (comandos|commandes) [úu]tile?i?s, (inicio|início) rápido, démarrage rapide, solu(ción|ção) de problemas, dépannage,
    schnellstart, anleitung, nützliche befehle, fehlerbehebung, ^как (?!дела)\\S+, ^як \\S+, быстрый (старт|запуск), полезные команды, инструкци\\S+, устранение неполадок, ^jak \\S+, szybki start,
    nasıl, ^cara \\S+, ^cách \\S+, hướng dẫn,
    如何, 快速(开始|启动|開始), (使用|启动|运行|起動|実行)(方法|方式|说明|指南), 常用命令, 故障排[除查], 使い方, (실행|사용|설치) ?(방법|법), (테스트|실행|사용) 가이드,
    ^para (ejecutar|probar|correr|rodar|testar|executar)$, avvio rapido, comandi utili, ^so (startest|testest|geht)\\S*, ^(запуск|команды|kurulum|çalıştırma|komutlar)$, 빠른 시작, クイックスタート`,
  /** What to do or to read when something fails. */
  help: `
    ^solu(ción|ção) de problemas$, ^(si|se) algo (falla|no funciona|sale mal|der errado|não funcionar), ^dépannage$, ^en cas de problème, ^risoluzione dei problemi$, ^wenn etwas (nicht|schief),
    ^если что то (пошло )?не, ^якщо щось (пішло )?не, ^устранение неполадок$, ^(如果)?遇到问题, ^故障排[除查]$, ^トラブルシューティング$, ^うまくいかない, ^문제가 (생기면|발생하면)`,
  fixed: `corr[ei]gid[oa]s?, resuelt[oa]s?, resolvid[oa]s?, solucionad[oa]s?, corrigée?s?, résolue?s?, risolt[oaie], behoben, opgelost, исправлен\\S*, виправлен\\S*, naprawion\\w+, düzeltildi, diperbaiki, đã sửa, 已(修复|修復|解决|解決), (修正|解決)済み?, (수정|해결)(됨|했)`,
  options: `opciones, opções, opzioni, alternativas, optionen, alternativen, möglichkeiten, варианты, варіанти, 可选方案, 选项, 選択肢, 선택지`,
  still: `aún, todavía, ainda, encore, ancora, noch, nog, ещ[её], ще, jeszcze, henüz, masih, vẫn, 仍, まだ, 아직`,
  meta: `
    últim[oa] (a[c]?tualiza\\w+|revis\\w+|modifica\\w*|aggiornamento), ^(a[c]?tualizado|aggiornato|fecha|data|autor|auteur|vers(ión|ão|ione)|rama|proyecto|projeto|projet|responsável|responsable)( (de|da|em|el) .+)?$, mise? à jour$,
    aktualisiert, letzte (aktualisierung|änderung), ^(datum|projekt)$, bijgewerkt, uppdaterad, oppdatert, opdateret,
    (последнее|останнє) (обновление|оновлення), ^(обновлено|оновлено|версия|версія|автор|ветка|про[еє]кт|wersja)$, ^дата, aktualizacja$,
    güncelleme$, ^tarih$, (terakhir )?diperbarui, (update|pembaruan) terakhir, ^tanggal, ^cập nhật( lần cuối| cuối)?$, ^ngày,
    最[后後終近]更新, (更新|创建|生成|记录)(时间|時間|日期|日時?|于), 作成日, 次回更新, 下次更新, 다음 업데이트, próxima (a[c]?tualiza|revis)\\w+, ^(更新|日期|日付|版本|作者|分支|仓库|项目名称?|バージョン)$, (当前|文档)(分支|版本), ブランチ, (최종|마지막|최근) ?(업데이트|수정|갱신)일?, (작성|기준|갱신|수정)[일자]$, 브랜치, ^(문서 )?버전$, ^(날짜|프로젝트명?)$,
    ^(branch(es)?|ramas?|branche) (a[c]?tual|actuelle|base|anteriores|activa|ativa)$, ^(текущая ветка|dal|sürüm|versi|phiên bản|nhánh)$`,
  notes: `
    ^informaci[oó]n recopilada$, ^(notas?|observa(ciones|ções)|remarques|contexto|contexte|reglas|regras|règles|decisi?(ones|ões)|convenciones|dependencias|dependências|supuestos|arquite[c]?tura)( \\S+){0,2}$, ^(notizen|hinweise?|anmerkungen|hintergrund|regeln|notities|opmerkingen|anteckningar)$,
    ^(заметки|примечани[ея]|контекст|допущения|ограничения|правила|нотатки|примітки|notatki|uwagi)$, ^(notlar|catatan|ghi chú|lưu ý)$, ^(备注|備註|说明|說明|背景|注意事[项項]|.{0,4}検討事項|備考|メモ|메모|비고|참고( ?사항)?|주의 ?사항)$,
    ^(alternativas|opciones|opções|alternativen|optionen|варианты|motivo|grund|причина|原因|理由|이유)$`,
  /** What is to be kept to, and not to be done. */
  rules: `
    (\\S+ )?(reglas|regras|règles|regole|convenções|conventions|convenzioni|principios|princípios|principes|diretrizes) (de (trabajo|trabalho|travail|desarrollo|desenvolvimento|código|oro|ouro)|generales|gerais|importantes?|del proyecto|do projeto|(para|pour|per) .+),
    ((wichtige|allgemeine) |arbeits|grund|projekt)?(regeln|konventionen|richtlinien|prinzipien), ((общие|важные|основные) )?(правила|принципы|соглашения)( (работы|разработки|проекта))?, zasady, kurallar, aturan, (quy tắc|nguyên tắc)( chung| làm việc)?,
    (开发|開發|工作|执行|執行|协作|编码|代码|提交|项目|任务|维护|更新|使用|通用|基本|核心|重要|全局|总体|硬性)?(规则|規則|规范|規範|原则|原則|约定|約定|约束|約束|纪律|准则|守则|须知), 禁止事[项項], 注意, 铁律, 红线,
    (開発|運用|作業|基本)?(ルール|方針|規約), ((작업|개발|운영|기본) ?)?(규칙|원칙)`,
  /** The label of a task's state. */
  state: `estado, estatus, situação, état, statut, stato, stand, zustand, статус, состояние, стан, stan, durum, trạng thái, (当前|任务|完成)?(状态|狀態), 进度, 状態, ステータス, 進捗, 상태`,
  /** The labels of its other fields. */
  field: `
    descripci[oó]n, descrição, descrizione, archivos?, arquivos?, fichiers?, responsable, responsável, dependencias, dependências, dépendances, estimaci[oó]n, estimativa, problema, problème,
    beschreibung, dateien, datei, aufwand, abhängigkeiten, описание, опис, файлы?, файли, зависимости, оценка, проблема, исполнитель, açıklama, deskripsi, mô tả,
    (任务|问题)?描述, (涉及|相关|修改|影响)?(文件|檔案), 负责人, 負責人, 依[赖賴], (预[估计])?(工时|工作量), 担当者?, (対象)?ファイル, 설명, (관련 )?파일, 담당자?`,
  nothing: `
    ningun[oa]?( \\S+){0,3}, nada( \\S+){0,2}, nenhuma?( \\S+){0,3}, (sin|sem|no hay|não há) (bloq|pend)\\w+( \\S+){0,2}, aucune?( \\S+){0,3}, rien, néant, nessun[oa]?,
    (aktuell |derzeit )?(keine?|nichts)( (bekannt|blocker|aktuell)\\w*)*, geen, inga, ingen, (пока )?(нет|ничего|пусто)( блокеров)?, отсутствуют, немає, brak, yok, tidak ada, belum ada, không( có)?,
    (当前|目前)?暂?[无無](阻塞项?)?, (現在|特に)?(なし|ありません), (현재 )?없음,
    (sin|sem|pas de|nessun|senza) (blocage|blocc|impedim|bloq)\\w+( \\S+){0,2}, (блокеров|блокерів) (нет|немає), нет (активных|известных|критических) \\S+, (şu an |şimdilik )?(engel )?yok, (hiện )?(không|chưa) có( \\S+){0,2}, 没有(阻塞项?)?, (해당 |특이 ?사항 )없음`,
  thisFile: `
    est[ea] (archivo|arquivo|documento|fichero|ficheiro), ce (fichier|document), questo (file|documento), diese[sr]? (datei|dokument), neueste .*oben, dit (bestand|document),
    (этот|этом|данный|цей) (файл|документ)\\S*, ten (plik|dokument), bu (dosya|belge|doküman)\\S*, (dokumen|file) ini, (tài liệu|file) này,
    [本此这這][个份個]?(文件|文档|文檔|檔)(?!夹), この(ファイル|ドキュメント|文書)|本(ファイル|書|ドキュメント), (이|본) (파일|문서), 맨 위에,
    ^(bitácora|registro|seguimiento|acompanhamento|diario|diário|suivi|journal|memoria) (viv[oa] )?(de|del|do|da|du|des), se actualiza, (actualizar|atualizar|atualize|actualiza)\\w* (al|ao|en|a|após|tras|después) (final|fim|cerrar|terminar|cada), (fuente|fonte) (única )?d[ea] (la )?verdade?, l[ée]e[rl]?\\w* (esto )?(primero|antes|al),
    ^(stato|estado|état|storico|historial|histórico) .*ord(ine|en|em|re) ch?ronol\\w+, ^(aggiornat[oa]|a[c]?tualizad[oa]|mise? à jour) (ad?|en|em|dopo|tras|após|après) (ogni|cada|chaque),
    ^документ для, (registro|documento|diário) vivo, lebendes dokument, живой документ, (tài liệu|tệp) (này|sống)`,
  phase: `
    fase, paso, passo, schritt, шаг, etapa, étape, hito, marco, meilenstein, фаза, этап, етап, спринт, etap, faz, aşama, tahap, giai đoạn, [阶階]段, 里程碑, フェーズ, 단계`,
  step: `paso, passo, pasul, étape, schritt, stap, steg, шаг, крок, krok, adım, langkah, bước, 步骤, ステップ`,
  priority: `
    prioridade?, priorité, priorità, priorität, prioriteit, prioritet, приоритет\\S*, пріоритет, priorytet, öncelik(li)?, prioritas, ưu tiên, 优先级?, 優先(度|級|順位)?, 우선 ?순위`,
  high: `
    alt[oa], haute, élevée, hoch, hohe, hoge?, hög, высок\\S+, висок\\S+, wysoki, yüksek, tinggi, cao, 最?高, 높음|높은`,
  urgent: `
    urgentes?, crític[oa]s?, critiques?, dringend, kritisch, срочно, срочные, критично, крити(чные|ческие|чні), терміново, pilne, acil, kritik, mendesak, khẩn cấp, 紧急, 緊急, 至急, 긴급`,
  medium: `m[eé]di[oa], moyenne, mittel, mittlere, средн\\S+, середн\\S+, średni, orta, sedang, trung bình, 中, 중간|보통`,
  low: `
    baj[oa], baix[oa], bass[ae], faible, niedrige?, laag, lage, låg, низк\\S+, низьк\\S+, niski, düşük, rendah, thấp, 低, 낮음|낮은`,
  bugs: `(errores|bugs|erros) (conocidos|conhecidos|connus), errores, (bekannte )?fehler, (известные )?(баги|ошибки), hatalar, 已知的? ?bug, (既知の)?(バグ|不具合), (알려진 )?버그`,
  /** How a line tells someone to do something. */
  command: `
    ^(agregar|añadir|adicionar|crear|criar|hacer|fazer|implementar|corr[ei]gir|arreglar|mejorar|melhorar|a[c]?tualizar|revisar|eliminar|definir|configurar|cambiar|probar|testar|validar) \\S+,
    ^(ajouter|créer|faire|implémenter|corriger|améliorer|mettre|supprimer|tester|vérifier|aggiungere|creare|implementare|correggere|migliorare) \\S+,
    (hinzufügen|erstellen|einbauen|anlegen|anpassen|implementieren|beheben|verbessern|entfernen|testen|prüfen|dokumentieren|machen|toevoegen|maken)$,
    ^\\S+[аиея]т[ьи] \\S+, ^(dodać|zrobić|poprawić|naprawić|tambah(kan)?|buat|perbaiki|thêm|sửa|tạo) \\S+, \\S+(acak|ecek),
    ^(添加|增加|新增|实现|實作|修复|优化|支持|完善|重构|删除|更新|编写|补充).+, .+(する|(追加|実装|修正|対応|作成|改善))$, .+(추가|구현|수정|개선|작성|하기)$,
    ^(completar|terminar|finalizar|integrar|conectar|migrar|desplegar|publicar|documentar|escribir|escrever|verificar|ejecutar|executar|rodar|iniciar|decidir|finaliser|déployer|intégrer|configurer|écrire|lancer|completare|testare|verificare|aggiornare) \\S+`,
  task: `
    tareas?, tarefas?, tâches?, attività, funcionalidade?, aufgaben?, taak, taken, задач[аи], завдання, zadani[ae], görev(ler)?, tugas, công việc, nhiệm vụ, 任[务務], タスク, 작업`,
};

export type Meaning = keyof typeof WORDS;

/** Most runs need few of them. */
function lazily(compile: (phrases: string) => RegExp): (meaning: Meaning, label: string) => boolean {
  const patterns: Partial<Record<Meaning, RegExp>> = {};
  return (meaning, label) => {
    patterns[meaning] ??= compile(WORDS[meaning]);
    return patterns[meaning].test(label);
  };
}

/** A `labelOf` has such a word among its own. */
export const mentions = lazily(someOf);

/** A `labelOf` is such a word, and no more. */
export const means = lazily(anyOf);
