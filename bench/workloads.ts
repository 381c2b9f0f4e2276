export interface Graph {
  nodes: string[];
  edges: { from: string; to: string }[];
}

/**
 * A layered graph in square rows, with 1.5 edges for each node. Every node below the first row has a parent in the row
 * above; of the other edges, one in five comes from two rows above.
 */
export function layered(size: number): Graph {
  let state = 1;
  const below = (limit: number) => (state = (state * 48271) % 2147483647) % limit;
  const width = Math.ceil(Math.sqrt(size));
  const edges = new Map<string, Graph["edges"][number]>();
  const link = (to: number, rowsUp: number) => {
    const from = Math.max(0, Math.floor(to / width) - rowsUp) * width + below(width);
    edges.set(`${from}>${to}`, { from: `n${from}`, to: `n${to}` });
  };
  for (let to = width; to < size; to++) link(to, 1);
  while (edges.size < Math.round(1.5 * size)) link(width + below(size - width), below(5) === 0 ? 2 : 1);
  return { nodes: names(size), edges: [...edges.values()] };
}

export function chain(size: number): Graph {
  const nodes = names(size);
  return { nodes, edges: nodes.slice(1).map((to, from) => ({ from: `n${from}`, to })) };
}

function names(size: number): string[] {
  return Array.from({ length: size }, (_, index) => `n${index}`);
}

function flow({ nodes, edges }: Graph) {
  return { tasks: nodes.map((name) => ({ name })), constraints: edges };
}

export function asPackage(graph: Graph): string {
  return JSON.stringify({ packages: [{ name: "P", ...flow(graph) }] });
}

/** A package that makes so many passes through a flow. `I` counts them. */
function looping(inside: object, passes: number, variables: object[] = []) {
  const loop = { name: "Loop", type: "forLoop", eval: `@I < ${passes}`, assign: "@I = @I + 1", ...inside };
  return { name: "P", variables: [{ name: "I", value: 0 }, ...variables], tasks: [loop] };
}

export function asLoop(graph: Graph, passes: number): string {
  return JSON.stringify({ packages: [looping(flow(graph), passes)] });
}

/** A chain of tasks that all have these keys. */
function chainOf(size: number, keys: object) {
  const { nodes, edges } = chain(size);
  return { tasks: nodes.map((name) => Object.assign({ name }, keys)), constraints: edges };
}

/** A document, and what its run must give. */
export interface Workload {
  document: object;
  /** How many packages, containers, tasks and handlers start. */
  starts: number;
  /** The final values of some variables. */
  variables: Record<string, unknown>;
}

const STEPS = 20;
const PASSES = 500;
const RUNS = STEPS * PASSES;
const COUNT = { name: "Count", value: 0 };

const script = {
  type: "script",
  language: "csharp",
  readOnlyVariables: "User::I",
  readWriteVariables: "User::Count,User::File",
  script: [
    'string file = "load_" + Dts.Variables["User::I"].Value.ToString() + ".csv";',
    'if (file.EndsWith(".csv")) Dts.Variables["User::Count"].Value = (int)Dts.Variables["User::Count"].Value + 1;',
    'Dts.Variables["User::File"].Value = file.ToUpper();',
    "Dts.TaskResult = (int)ScriptResults.Success;",
  ].join("\n"),
};

const logging = {
  tasks: [{ name: "Log", type: "expression", expression: '@Last = @[System::SourceName] + " " + (DT_WSTR, 9) @I' }],
};

const call = { type: "executePackage", package: "Child", bindings: { Batch: "User::I" } };
const child = {
  name: "Child",
  parameters: [{ name: "Batch", value: 0 }],
  variables: [{ name: "File", expression: '"batch_" + (DT_WSTR, 9) @[$Package::Batch] + ".csv"' }],
  ...chainOf(3, {}),
};

const eachFile = {
  name: "Each",
  type: "foreachLoop",
  enumerator: { type: "item", rows: names(STEPS).map((name) => [name]) },
  mappings: ["Name"],
  tasks: [{ name: "Add", type: "expression", expression: "@Count = @Count + 1" }, { name: "Load" }],
  constraints: [{ from: "Add", to: "Load", on: "success", expression: 'RIGHT(@File, 4) == ".csv"' }],
};

/** The work that real packages do, each 10,000 times. */
export const REAL_SHAPES: Record<string, Workload> = {
  scripts: {
    document: { packages: [looping(chainOf(STEPS, script), PASSES, [COUNT, { name: "File", value: "" }])] },
    starts: 2 + RUNS,
    variables: { "P@User::Count": RUNS, "P@User::File": `LOAD_${PASSES - 1}.CSV` },
  },
  handlers: {
    document: {
      packages: [
        looping(chainOf(STEPS, { handlers: { OnPostExecute: logging } }), PASSES, [{ name: "Last", value: "" }]),
      ],
    },
    starts: 2 + 3 * RUNS,
    variables: { "P@User::Last": `n${STEPS - 1} ${PASSES - 1}` },
  },
  "child calls": {
    document: { packages: [looping(chainOf(STEPS, call), PASSES), child] },
    starts: 2 + 5 * RUNS,
    variables: { "Child@User::File": `batch_${PASSES - 1}.csv` },
  },
  "loop passes": {
    document: {
      packages: [
        looping({ tasks: [eachFile] }, PASSES, [
          COUNT,
          { name: "Name", value: "" },
          { name: "File", expression: '@Name + "_" + (DT_WSTR, 9) @I + ".csv"' },
        ]),
      ],
    },
    starts: 2 + PASSES + 2 * RUNS,
    variables: { "P@User::Count": RUNS },
  },
};

/** A `.dtsx` file around this XML. */
export function ssisPackage(inside: string, name = "P"): string {
  const root = `DTS:Executable xmlns:DTS="www.microsoft.com/SqlServer/Dts" DTS:refId="Package" DTS:ExecutableType="Microsoft.Package"`;
  return `<?xml version="1.0"?>\n<${root} DTS:ObjectName="${name}">${inside}</DTS:Executable>`;
}

const variable = (name: string) =>
  `<DTS:Variable DTS:Namespace="User" DTS:ObjectName="${name}"><DTS:VariableValue DTS:DataType="11">0</DTS:VariableValue></DTS:Variable>`;
const task = (name: string) =>
  `<DTS:Executable DTS:refId="Package\\${name}" DTS:ExecutableType="Microsoft.Pipeline" DTS:ObjectName="${name}">
    <DTS:PropertyExpression DTS:Name="Disable">@[User::${name}]</DTS:PropertyExpression></DTS:Executable>`;
const constraint = ({ from, to }: Graph["edges"][number]) =>
  `<DTS:PrecedenceConstraint DTS:From="Package\\${from}" DTS:To="Package\\${to}" DTS:LogicalAnd="True"/>`;
const place = (name: string, index: number) =>
  `<NodeLayout Size="150,42" Id="Package\\${name}" TopLeft="${(index % 100) * 200},${Math.floor(index / 100) * 100}"/>`;

/** Each task has a variable, a property expression and a place in the designer. */
export function asDtsx({ nodes, edges }: Graph): string {
  return ssisPackage(`<DTS:Variables>${nodes.map(variable).join("\n")}</DTS:Variables>
    <DTS:Executables>${nodes.map(task).join("\n")}</DTS:Executables>
    <DTS:PrecedenceConstraints>${edges.map(constraint).join("\n")}</DTS:PrecedenceConstraints>
    <DTS:DesignTimeProperties><![CDATA[<Objects><Package design-time-name="Package"><LayoutInfo><GraphLayout>
      ${nodes.map(place).join("\n")}</GraphLayout></LayoutInfo></Package></Objects>]]></DTS:DesignTimeProperties>`);
}
