import { expect, test } from "vitest";
import { parseStatus } from "./parse";

const EMPTY = { summary: "", next: [], blockers: [], owner: [] };

test.each([
  [
    "German",
    "Stand: 15.11.2026\n\nLäuft.\n## Nächste Schritte\n- Steuer\n## Blocker\nKeine.",
    { summary: "Läuft.", next: ["Steuer"] },
  ],
  [
    "French",
    "État : en ligne\n## Prochaines étapes\n- TVA\n## Blocages\nAucun",
    { summary: "en ligne", next: ["TVA"] },
  ],
  ["Chinese", "当前状态：已上线\n下一步：税\n阻塞：无", { summary: "已上线", next: ["税"] }],
  ["Korean", "## 현재 상태\n운영 중\n## 다음 단계\n- 세금\n## 블로커\n없음", { summary: "운영 중", next: ["세금"] }],
  ["Russian", "Статус: работает\n## Следующие шаги\n- Налог", { summary: "работает", next: ["Налог"] }],
  [
    "Chinese after a Latin word",
    "**当前阶段**: MVP开发完成\n## 更新日志\n### 2026-01-01\n- 需求",
    { summary: "MVP开发完成" },
  ],
])("%s", (_, text, status) => {
  expect(parseStatus(text)).toMatchObject({ ...EMPTY, ...status });
});

test.each([
  [
    "Spanish",
    "Estado actual del proyecto",
    "Tareas pendientes del backend",
    "Bloqueos actuales",
    "Ninguno",
    "Tareas completadas",
  ],
  ["Portuguese", "Situação atual", "O que ainda falta", "Bloqueios", "Nenhum no momento", "O que foi feito"],
  ["French", "État actuel", "Ce qu'il reste à faire", "Points bloquants", "Aucun", "Tâches terminées"],
  ["Italian", "Stato attuale", "Prossimi passi consigliati", "Problemi bloccanti", "Nessuno", "Lavori completati"],
  ["Romanian", "Starea curentă", "Ce trebuie făcut mâine", "Blockers", "None", "Ce s-a făcut"],
  ["German", "Aktueller Stand", "Was noch fehlt", "Hindernisse", "Keine", "Erledigte Aufgaben"],
  ["Dutch", "Huidige status", "Volgende stappen", "Blokkades", "Geen", "Afgerond"],
  ["Russian", "Текущее состояние", "ЧТО НУЖНО ПРОВЕРИТЬ", "Блокеры", "— нет —", "Что сделано"],
  ["Polish", "Aktualny stan", "Co zostało do zrobienia", "Blokery", "Brak", "Zrobione"],
  ["Turkish", "Mevcut durum", "YAPILACAKLAR", "Engeller", "Yok", "Tamamlananlar"],
  ["Indonesian", "Status saat ini", "Langkah selanjutnya", "Kendala", "Tidak ada", "Sudah selesai"],
  ["Vietnamese", "Trạng thái hiện tại", "Các bước tiếp theo", "Vướng mắc", "Không có", "Đã hoàn thành"],
  ["Chinese", "一、当前成果", "四、下一步建议", "当前阻塞项", "暂无", "已完成的功能"],
  ["Japanese", "現在の状況", "今後の予定", "ブロッカー", "特になし", "完了した作業"],
  ["Korean", "현재 진행 상황", "앞으로 할 일", "블로커", "없음", "완료된 작업"],
])("headings in %s", (_, status, next, blockers, none, done) => {
  const text = `# Shop\n## ${done}\n- Logo\n## ${status}\nAlpha beta gamma\n## ${next}\n- Tax\n## ${blockers}\n${none}`;
  expect(parseStatus(text)).toEqual({
    ...EMPTY,
    summary: "Alpha beta gamma",
    next: ["Tax"],
    structured: true,
    statesBlockers: true,
  });
});

test.each(["阻塞/非阻塞: 两种都可以", "非阻塞/阻塞：可选", "Blocking/non-blocking: both"])(
  "%s is no blocker",
  (line) => {
    expect(parseStatus(`## Sockets\n- ${line}`)).toMatchObject({ blockers: [], statesBlockers: false });
  },
);

test.each([
  ["a list in Thai", "## ขั้นตอนถัดไป\n- เพิ่มภาษี", ["ขั้นตอนถัดไป"]],
  ["prose in Finnish, under the status", "### Seuraavaksi\nLisää verot.", ["Seuraavaksi"]],
  ["what is finished", "## Done\n### Cart\n- Adds up\n## Logo ✅\n- Drawn", undefined],
  ["a file that names its steps", "## Cart\n- Adds up\n## Next\n- Tax", undefined],
  ["a file that says there are none", "## Cart\n- Adds up\n## Next\nNone.", undefined],
])("the headings that may hide next steps, of %s", (_, text, unread) => {
  expect(parseStatus(`# Shop\n## Status\nLive.\n${text}`).unread).toEqual(unread);
});
