import { expect, test } from "vitest";
import { program } from "./program";

const takesInput = program.commands.filter((each) => each.registeredArguments.length + each.options.length > 0);

test.each(takesInput.map((each) => [each.name(), each]))("the help of %s has an example", (name, command) => {
  let help = "";
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  expect(help).toContain(`Example:\n  chief ${name} `);
});
