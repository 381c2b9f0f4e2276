// Documents of any size, in the shapes that real projects have.

const times = <T>(count: number, item: (n: number) => T) => Array.from({ length: count }, (_, n) => item(n));
const chain = (count: number, more: (n: number) => object = () => ({})) =>
  times(count - 1, (n) => ({ from: `T${n}`, to: `T${n + 1}`, ...more(n) }));
const logging = { OnError: { tasks: [{ name: "Log" }] } };
const single = (keys: object) => ({ packages: [{ name: "P", ...keys }] });

const counting = (n: number) => ({
  name: `T${n}`,
  type: "script",
  language: "csharp",
  readWriteVariables: "Rows",
  script: `Dts.Variables["Rows"].Value = (int)Dts.Variables["Rows"].Value + ${n};`,
});

const describing = {
  name: "Describe",
  type: "script",
  language: "csharp",
  readOnlyVariables: "System::ErrorDescription",
  readWriteVariables: "Message",
  script: 'Dts.Variables["Message"].Value = Dts.Variables["System::ErrorDescription"].Value;',
};
const mailing = { OnError: { tasks: [describing, { name: "Mail" }], constraints: [{ from: "Describe", to: "Mail" }] } };

const child = (n: number) => ({
  name: `K${n}`,
  parameters: [{ name: "Mode", value: "daily" }],
  tasks: [...times(5, (task) => ({ name: `T${task}` })), { name: "Rebuild" }, { name: "Mail" }],
  constraints: [
    ...chain(5),
    { from: "T1", to: "Rebuild", on: "success", expression: '@[$Package::Mode] == "full"' },
    { from: "T3", to: "Mail", on: "failure" },
  ],
  handlers: logging,
});

export const SHAPES: Record<string, (count: number) => object> = {
  scripts: (count) =>
    single({
      variables: [{ name: "Rows", value: 0 }],
      tasks: [...times(count, counting), { name: "Report" }],
      constraints: [...chain(count), { from: `T${count - 1}`, to: "Report", on: "success", expression: "@Rows > 0" }],
    }),
  handlers: (count) =>
    single({ tasks: times(count, (n) => ({ name: `T${n}`, handlers: logging })), constraints: chain(count) }),
  "handlers with a script": (count) =>
    single({
      variables: [{ name: "Message", value: "" }],
      tasks: times(count, (n) => ({ name: `T${n}`, handlers: mailing })),
      constraints: chain(count),
    }),
  variables: (count) =>
    single({
      variables: times(count, (n) => ({ name: `V${n}`, value: 0 })),
      tasks: [{ name: "Start" }, ...times(count, (n) => ({ name: `T${n}` }))],
      constraints: times(count, (n) => ({ from: "Start", to: `T${n}`, on: "success", expression: `@V${n} > ${n}` })),
    }),
  packages: (count) => ({
    packages: [
      {
        name: "Master",
        tasks: times(count, (n) => ({ name: `T${n}`, type: "executePackage", package: `K${n}` })),
        constraints: chain(count),
      },
      ...times(count, child),
    ],
  }),
};

const nest = (inner: object) => ({ name: "Stage", type: "sequence", tasks: [inner], handlers: logging });

export function nestedHandlers(depth: number): object {
  return single({ tasks: [times(depth, () => 0).reduce<object>(nest, { name: "Load" })] });
}
