import { anyOf, labelOf, meansFinished } from "@/lib/text";

/** `meta` is a fact about the file, such as its date. `past` is finished work. */
export type Topic = "summary" | "next" | "blockers" | "owner" | "past" | "meta";

export interface StatusEntry {
  topic: Topic | null;
  text: string;
  /** One of a list or a table, which says little without its neighbours. */
  listed: boolean;
}

export function isList(topic: Topic | null): boolean {
  return topic !== null && topic !== "summary" && topic !== "meta";
}

const TOPICS: [Topic, RegExp][] = [
  [
    "owner",
    anyOf(`
      what needs you .+, (what )?needs? (you|me|owner|human|your \\w+|a decision|decisions?|input|attention), (waiting|blocked) (on|for) (you|me|(the )?owner),
      for (you|the owner), (open )?questions?( for .+)?, (open|pending) decisions?, decisions? (needed|required|pending|to make),
      (owner|human|user) (actions?|input|decisions?)( (needed|required|items))?, action required, your (turn|call),
      offene (fragen|entscheidungen), braucht dich, questions ouvertes, à décider, preguntas abiertas, decisiones pendientes,
      perguntas em aberto, открытые вопросы, 要確認, 待确认, 待决定, 확인 필요, 결정 필요`),
  ],
  [
    "blockers",
    anyOf(`
      ((current|known|open|active) )?((risks|issues) (and )?)?(blockers?|impediments?|roadblocks?)( (and )?(risks|issues|open questions|dependencies))?,
      blockers? (for|to|before|on|in) .+, blocked( (by|on|items|tasks))?, blocking( issues)?, whats block(ed|ing), waiting (on|for), stuck( on)?,
      blockiert( durch)?, blockaden?, hindernisse, blocages?, bloqué( par)?, points bloquants, bloqueos?, bloqueado( por)?, bloqueios?,
      impedimentos, blocchi, blokkades, blokery, блокеры, блокировки, ブロッカー, 阻塞(项|问题)?, 阻碍, 블로커, 차단( 요소)?, 막힌 (것|점)`),
  ],
  [
    "next",
    anyOf(`
      ((immediate|recommended|suggested|planned) )?next( (steps?|actions?|up|tasks?|session|milestone|priorities))?( (for|to|in) .+)?,
      next (steps?|actions?) .+, up next, (whats|what is|what comes|what to do) (next|left), to ?dos?, upcoming, planned, remaining( (work|tasks))?, action items,
      open (tasks|items), n(ä|ae)chster? schritte?, als n(ä|ae)chstes, prochaines? (étapes?|actions?), à faire,
      (próximos?|siguientes?) pas?sos?, pendientes?, prossimi passi, volgende stap(pen)?, następne kroki, следующие шаги,
      следующий шаг, далее, 次の(ステップ|アクション|作業|タスク), 次にやること, 下一步(计划)?, 待办(事项)?, 다음( (단계|작업|할 일))?, 할 일`),
  ],
  [
    "summary",
    anyOf(`
      ((current|project|overall) )*(status|state)( (summary|overview))?, (executive )?summary, overview, current (phase|focus), tl dr, tldr, now,
      where (we are|things stand|it stands), (aktueller )?stand, zusammenfassung, überblick, état( actuel)?, statut, résumé,
      estado( a[c]?tual)?, resumen, resumo, stato( attuale)?, (текущий )?статус, состояние, 状態, 現状, 概要, ステータス,
      現在の(状況|状態), (当前|项目)?状态, 概述, (현재 )?상태, 현황, 요약`),
  ],
  [
    "meta",
    anyOf(`
      (last )?(updated?|modified|edited|reviewed)( (on|at|by))?, date, as of, created, author, owner, version, branch, repo(sitory)?,
      project, name, title, tags, note, (zuletzt )?aktualisiert, letzte aktualisierung, datum, (dernière )?mise à jour,
      última a[c]?tualiza(ción|ção), fecha, обновлено, 最終更新日?, 更新日, 最后更新, 更新时间, (최종|마지막) (업데이트|수정)`),
  ],
];

export function topicOf(label: string): Topic | null {
  // "Blockers (resolved)"
  if (meansFinished(/\((.{1,30})\)$/.exec(label)?.[1] ?? "")) return "past";
  const words = labelOf(label);
  const topic = TOPICS.find(([, pattern]) => pattern.test(words))?.[0];
  if (topic) return topic;
  if (meansFinished(label)) return "past";
  // "Next steps – week 46", "Blockers / notes"
  const [head = "", ...rest] = label.split(/ [-–—/&|] /, 2);
  return rest.length > 0 ? topicOf(head) : null;
}

/** "Label: value" */
export function readPair(text: string): { label: string; value: string } | null {
  const [, label, value = ""] = /^([^:：]{1,50})(?::(?!\/\/|\d)|：)(.*)$/.exec(text) ?? [];
  return label ? { label, value: value.trim() } : null;
}
