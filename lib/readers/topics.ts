import { meansFinished } from "./progress";
import { anyOf, labelOf } from "./words";

/** What a heading, a label or a column announces. A `guide` explains the file, and `meta` dates or names it. */
export type Topic =
  "summary" | "about" | "next" | "doing" | "blockers" | "owner" | "past" | "criteria" | "guide" | "meta";

const PAST = anyOf(`
  (?!(.* )?(not|to be|partially|of|when) )(\\S+ ){0,3}(completed|done|finished|shipped|resolved|implemented|accomplished|delivered),
  (recently |already |previously )?(completed|finished|shipped|resolved|implemented|cleared) .+, (fixed|closed) (\\S+ )?(issues|bugs|items|blockers|in .+),
  (\\S+ )?(bugs|issues|problems) (fixed|closed), already (working|works|there),
  what (works|is working)( .+)?, what (has been|was|we) (built|fixed|added|did), working features, что (работает|сделано), whats (working|new),
  (recent|latest) (changes|work|updates|activity|progress|commits), (\\S+ )?accomplishments, (key|major|recent|technical) achievements, ((session|version|change|release) )?history, change ?log, out of scope, non goals`);

const TOPICS: [Topic, RegExp][] = [
  [
    "owner",
    anyOf(`
      what needs you .+, (what )?needs? (you|me|owner|human|your \\w+|a decision|decisions?|input|attention), (waiting|blocked) (on|for) (you|me|(the )?owner),
      for (you|the owner), (open )?questions?( for .+)?, (open|pending) decisions?, decisions? (needed|required|pending|to make),
      (owner|human|user|manual) (actions?|input|decisions?|steps)( (needed|required|items))?, (awaiting|waiting for) (your |a )?(decisions?|approval|input), unresolved questions, actions? (required|needed),
      (\\S+ ){0,2}required actions?, what you (need|have) to do, your (turn|call),
      offene (fragen|entscheidungen), braucht dich, questions ouvertes, à décider, preguntas abiertas, decisiones pendientes,
      perguntas em aberto, открытые вопросы, 要確認, 待确认, 待决定, 확인 필요, 결정 필요`),
  ],
  [
    "blockers",
    anyOf(`
      (?!(.* )?(non|no|not|potential|possible|ad|popup|former|past|previous|old|cleared) )(\\S+ ){0,4}(blockers?|impediments?|roadblocks?|show ?stoppers?|obstacles)( .+)?,
      (currently |still )?blocked( \\S+){0,3}, blocking( (issues?|items|problems|bugs))?, what(s| is) (block(ed|ing)|stuck|in the way|holding)( .+)?,
      waiting( (on|for)( .+)?)?, stuck( on)?,
      blockiert( durch)?, blockaden?, hindernisse, blocages?, bloqué( par)?, points bloquants, bloqueos?, bloqueado( por)?, bloqueios?,
      impedimentos, blocchi, blokkades, blokery, блокеры, блокировки, ブロッカー, 阻塞(项|问题)?, 阻碍, 블로커, 차단( 요소)?, 막힌 (것|점)`),
  ],
  [
    "doing",
    anyOf(`
      ((work|tasks?|features|items|currently|whats|what is) )?(in (progress|flight|development)|ongoing|underway)( \\S+)?, wip, doing, under (development|construction),
      en desarrollo, em desenvolvimento, в разработке, 开发中,
      active (tasks|development|work), partially (done|implemented|completed?), in arbeit, en cours, en (curso|progreso), em (andamento|progresso),
      в (работе|процессе), 進行中.*, 作業中, 进行中.*, 진행 ?중.*`),
  ],
  [
    "next",
    anyOf(`
      ((immediate|recommended|suggested|planned|best|possible|potential|proposed|likely|exact|concrete|optional|the|our|my|for|up|coming|do) ){0,2}next(?! (js|auth|(review|update|meeting)( date)?$))( .+)?,
      .+ next (steps?|actions?|tasks?), what(s| is| comes| to \\w+| we \\w+)? (next|left|missing|remains|remaining|pending|planned|not (yet )?(done|built|implemented))( .+)?,
      (\\S+ )?to ?dos?( .+)?, (?!time|days|budget)(\\S+ )?(upcoming|remaining|outstanding|unfinished|incomplete|backlog)( \\S+){0,3}, (\\S+ )?roadmap, (planned(?! vs)|pending|future(?! proof))( .+)?,
      (\\S+ )?(still|left|yet) (to|needs?|needed|missing|open|worth|pending|outstanding)( .+)?, (\\S+ ){0,2}to (be )?(build|built|implement(ed)?|fix(ed)?|add(ed)?|done|finish),
      (\\S+ ){0,2}(features|enhancements|improvements|tasks|items|work|steps) (planned|pending|remaining|left|to (do|complete)),
      (what )?needs? (implementation|work|fixing|doing|testing|completion), (\\S+ )?work (needed|required|ahead),
      (potential|possible|optional|suggested|proposed|recommended) (future )?(improvements|enhancements|features|actions), (immediate )?action plan, on deck,
      co (dalej|zostało)( .+)?, do zrobienia, наступні кроки, (що|что) (треба|потрібно|нужно|надо) (зробити|сделать), (в )?планах, da fare, yapılacaklar, cần làm, việc tiếp theo,
      (tareas|funcionalidades|trabajo) pendientes?, (tarefas|funcionalidades) pendentes, (mejoras|melhorias) futuras, améliorations futures, .*액션 아이템, .*해야 할 (일|작업),
      未来.*, 待辦.*, 後續.*, 接下来.*, 下(一)?阶段.*, 次回.*, やること,
      not (yet )?(started|done|implemented|built|completed?|finished)( (yet|features|items))?, unimplemented( \\S+)?,
      missing( (features|pieces|parts|components|functionality|implementations?))?, (\\S+ )?action items, work left, coming (up|soon),
      open (tasks|items|work|points|threads|loops), follow ?ups?( \\S+)?, later, soon, someday( maybe)?, (\\S+ )?ideas, wish ?list, nice to haves?, (short|medium|long) term( \\S+)?,
      (current )?priorities, (\\S+ ){1,2}for (the )?next (session|sprint|week|phase|release)(?<!notes.*), before (production|launch|release|going live),
      areas (for|of) improvement, (enhancement|improvement) opportunities, por implementar, falta, próxim[oa]s? (fases?|funcionalidades), prochaines tâches,
      was (noch )?fehlt, nächste aufgaben, следующ(ие|ий) (задачи|этап), 未実装.*, 次の予定, 진행 예정,
      (immediate|top|near term) (priorit(y|ies)|actions|tasks)( order)?, (resume|pick up|start|continue) (from )?here, (lo |o )?que falta( .+)?, nästa steg, næste skridt, neste steg, sonraki adımlar, langkah (selanjutnya|berikutnya), (các )?bước tiếp theo,
       offene? (punkte|aufgaben), noch (offen|zu tun), geplant, später, reste à faire, por hacer,
      pendências, a fazer, что (дальше|осталось), осталось( сделать)?, планы, 今後の.+, 残(り|作業|タスク|課題).*, 未(実装|完了|完成|实现), 后续.*, 待(完成|实现|开发).*, 남은 .+, 향후 .+, n(ä|ae)chster? schritte?, als n(ä|ae)chstes, prochaines? (étapes?|actions?), à faire,
      (próxim[oa]s?|siguientes?) (pas?sos?|etapas?|tareas?|ações|acciones)( .+)?, pendientes?, prossimi passi, volgende stap(pen)?, następne kroki, следующие шаги,
      следующий шаг, далее, 次の(ステップ|アクション|作業|タスク), 次にやること, 下一步.*, 待办(事项)?, 다음.*, 할 일`),
  ],
  [
    "summary",
    anyOf(`
      ((current|project|overall|implementation|development) )*(status|state)( (summary|overview|snapshot|update|report|as of.*|at a glance))?, current \\S+ (status|state),
      (executive |progress )?summary, overall( (progress|completion|assessment))?, progress overview, 当前进展, 现状, 現在の進捗, (quick|final|completion|build) (status|summary), bottom line, (current|active|present) (work |development )?(phase|focus|position|situation|task|work|goal|objective|milestone|sprint|stage|progress)( .+)?,
      ((product|project|development) )?focus, (currently |now )?working on, tl dr, tldr, (right )?now, currently, at a glance, snapshot, aktueller fokus, (foco|fase) a[c]?tual, текущий (фокус|этап),
      当前(焦点|重点|阶段|进度|工作.*|任务), 現在の(作業.*|フォーカス|焦点), 현재 (상태|상황|진행|작업|단계|목표).*, where (we are|things stand|it stands|(i|we) left off)( .+)?, (aktueller )?stand, zusammenfassung, état( actuel)?, statut, résumé,
      estado( a[c]?tual)?, resum(en|o)( (general|geral|ejecutivo|executivo))?, (estado|status) (general|geral|atual|del? .+|do .+), sammanfattning, samenvatting,
       stato( attuale)?, (текущий |общий |поточний )?статус( про[еє]кт[ау])?, (текущее )?состояние( проекта)?, (aktualny |obecny )?(stan|status)( projektu)?, (mevcut )?durum, trạng thái( hiện tại)?,
      projekt ?(status|stand), aktueller status, (état|statut) (du projet|global), (當前|目前)(狀態|状态|進度|进度), 진행 상황, 進捗(状況)?, 状態, 現状, ステータス,
      現在の(状況|状態), (当前|项目)?状态, (현재 )?상태, 현황, 요약`),
  ],
  [
    "about",
    anyOf(
      "(project )?(overview|description|goal), project summary, about, what (this|it) is, überblick, (プロジェクト)?概要, (项目)?(概述|简介), (프로젝트 )?개요, descripción( general)?, visão geral",
    ),
  ],
  [
    "criteria",
    anyOf(`
      ((acceptance|success|exit|completion|done) )?criteria( .+)?, acceptance, success (metrics|indicators)( .+)?, kpis?, (requirements? )?traceability, definition of done, done when, akzeptanzkriterien,
      critères d ?acceptation, criterios de aceptación, 验收标准, 受け入れ(基準|条件), 完了条件, 완료 조건`),
  ],
  [
    "guide",
    anyOf(`
      (table of )?contents, toc, (\\S+ )?legend, (status |symbol )?key, (\\S+ )?template, (path |naming )?conventions, how (to (use|update|read|contribute)|this)( .+)?, usage( examples?)?,
      (?!project )(\\S+ )?(references?|resources|links), see also, contributing, instructions, inhalt(sverzeichnis)?, legende, sommaire, índice, содержание, 目录, 目次, 목차`),
  ],
  [
    "meta",
    anyOf(`
      (last )?(updated?|modified|edited|reviewed)( (on|at|by))?, date, as of, created, author, owner, version, branch, repo(sitory)?,
      project( reference)?, core value, see, source, generated( .+)?, started, name, title, tags, note, (zuletzt )?aktualisiert, letzte aktualisierung, datum, (dernière )?mise à jour,
      última a[c]?tualiza(ción|ção), fecha, обновлено, 最終更新日?, 更新日, 最后更新, 更新时间, (최종|마지막) (업데이트|수정)`),
  ],
];

/** "Pending orders page" is a part of the product. */
const NAMES_A_FEATURE = anyOf(
  "(pending|upcoming|to ?do|waiting|blocked) (\\S+ )?(page|screen|view|widget|component|tab|module|app|api|crud|model|endpoint)",
);

const MAX_WORDS = 8;

export function topicOf(label: string): Topic | null {
  const text = label.slice(0, 200);
  // "Blockers (resolved)"
  if (meansFinished(/\((.{1,30})\)$/.exec(text)?.[1] ?? "")) return "past";
  // "Next steps – week 46", "Notes/Blockers"
  const [head = "", ...rest] = text.replace(/(\p{L}[^(（]*)[(（].*/u, "$1").split(/ [-–—|]+ |: /);
  const named = topicOfWords(head);
  if (named) return named;
  const parts = head.split(/\/| & | and |, /).map(topicOfWords);
  const numbered = /^\P{L}*(\p{L}+ [\d.]+)?\P{L}*$/u.test(head) && wordsAfterNumber(rest[0]);
  return parts.find((topic) => topic === "blockers") ?? parts[0] ?? parts.find(isFutureWork) ?? (numbered || null);
}

/** "Part 4: Next steps" has a topic, and "Phase 2: Overview" has a name. */
function wordsAfterNumber(text = ""): Topic | null {
  const topic = topicOfWords(text);
  return topic === "blockers" || (topic === "next" && / /.test(labelOf(text))) ? topic : null;
}

function topicOfWords(text: string): Topic | null {
  const words = labelOf(text);
  if (NAMES_A_FEATURE.test(words) || /^\P{L}*questions\?/iu.test(text)) return null;
  if (words === "" || words.split(" ").length > MAX_WORDS) return null;
  if (meansFinished(text) || (PAST.test(words) && !/\b(next|remaining|left|pending)\b/.test(words))) return "past";
  return TOPICS.find(([, pattern]) => pattern.test(words))?.[0] ?? null;
}

export function isFutureWork(topic: Topic | null): boolean {
  return topic === "next" || topic === "doing";
}

/** What stands under it is a list of open things. */
export function isList(topic: Topic | null): boolean {
  return isFutureWork(topic) || topic === "blockers" || topic === "owner";
}
