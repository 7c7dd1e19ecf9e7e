/** Plain text in which only `code` is set apart, as in Chief's own messages. */
export function Inline({ children }: { children: string }) {
  return children.split(/(?<!`)`([^`\n]+)`(?!`)/).map((part, index) =>
    index % 2 ? (
      <code key={index} className="font-mono text-[0.88em]">
        {part}
      </code>
    ) : (
      part
    ),
  );
}
