import { Field, Input } from "@/components/ui/field";
import type { ChannelSettings } from "@/lib/notify";

export type Account = ChannelSettings["channels"][number];

type Spec = [key: string, label: string, placeholder: string];

const TOKEN: Spec[] = [
  ["tokenEnv", "Variable that holds its token", "Optional"],
  ["tokenCommand", "Or a command that prints it", "Optional"],
];
const PASSWORD: Spec[] = [
  ["passwordEnv", "Variable that holds the password", "MAIL_PASSWORD"],
  ["passwordCommand", "Or a command that prints it", "security find-generic-password -ws chief-mail"],
];

const FIELDS: Record<string, Spec[]> = {
  ntfy: [["url", "Address with the topic", "https://ntfy.sh/a-topic-no-one-can-guess"], ...TOKEN],
  webhook: [["url", "Address", "https://example.com/hook"], ...TOKEN],
  email: [
    ["to", "Send to", "me@example.com"],
    ["from", "Send from", "Optional"],
    ["host", "SMTP server", "smtp.example.com"],
    ["port", "Port", "465"],
    ["user", "User", "me@example.com"],
    ...PASSWORD,
  ],
  mail: [
    ["host", "IMAP server", "imap.example.com"],
    ["port", "Port", "993"],
    ["user", "User", "me@example.com"],
    ["folder", "Folder", "Chief"],
    ...PASSWORD,
  ],
};

/** The keys of one channel or of the mail folder. Those that it has no field for stay as they are. */
export function AccountFields(props: { kind: string; account: Account; onChange: (account: Account) => void }) {
  const { kind, account, onChange } = props;
  const set = (key: string, typed: string) => {
    const value = key === "port" && /^\d{1,5}$/.test(typed) ? Number(typed) : typed;
    onChange(Object.fromEntries(Object.entries({ ...account, [key]: value }).filter(([, each]) => each !== "")));
  };
  const fields = FIELDS[kind] ?? [];
  return (
    <div className="grid gap-3 empty:hidden sm:grid-cols-2">
      {fields.map(([key, label, placeholder]) => (
        <Field
          key={key}
          label={label}
          className={key === "url" || (key === "user" && kind === "email") ? "sm:col-span-2" : ""}
        >
          <Input
            spellCheck={false}
            autoCapitalize="none"
            placeholder={placeholder}
            value={account[key] ?? ""}
            onChange={(event) => set(key, event.target.value)}
          />
        </Field>
      ))}
    </div>
  );
}
