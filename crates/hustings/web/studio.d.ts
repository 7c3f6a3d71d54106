// The JSON that the studio's page and its server exchange.

interface NodeFeature {
  type: 'Feature';
  id: string;
  geometry: { type: 'Point'; coordinates: number[] } | null;
  properties: Record<string, unknown>;
}

/** GeoJSON. It has a `crs` if it is in metres. */
interface NodeCollection {
  type: 'FeatureCollection';
  crs?: unknown;
  features: NodeFeature[];
}

/** Never changed in place, so that undo keeps only what differs. */
interface StudioDocument {
  name: string;
  network: NodeCollection;
  links: string | null;
  /** By id, in metres. */
  ranges: Record<string, number>;
  project: number | null;
  options: Record<string, string[]>;
  timeline: string;
  program: string;
  script: string;
  scripts: Record<string, string>;
  boundary: boolean;
}

interface OptionSpec {
  name: string;
  group: string;
  help: string;
  placeholder: string;
  flag: boolean;
  repeated: boolean;
  choices: string[];
  reading: boolean;
  ofProjects: boolean;
}

interface StudioSetup {
  document: StudioDocument;
  options: OptionSpec[];
  examples: [string, string][];
  tiles: string;
  mostNodes: number;
}

interface Preview {
  layout: NetworkData;
  links: number;
  components: number;
  /** The range or, where links are listed, the longest. */
  range: number;
  mistake: string | null;
  warnings: string[];
}

interface ScriptFinding {
  severity: 'error' | 'warning' | 'hint';
  file: string;
  line: number;
  text: string;
}

/** The keys of `hustings elect --json` that a comparison shows. */
interface ElectionReport {
  correct: boolean;
  findings: string[];
  leaders: string[];
  agreed_s: number | null;
  transmissions: number;
  transmissions_to_agree: number | null;
  energy_to_agree_j: number | null;
}
