// Making and opening replay pages.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { binary, root, scratch } from './browser.js';

let made = 0;

/** Runs a command, whose outcome may be wrong, with `--json`. */
export function report(...words) {
  const { status, stdout, stderr } = spawnSync(binary, [...words, '--json'], { cwd: root, encoding: 'utf8', maxBuffer: 1e9 });
  assert.ok(status === 0 || status === 1, stderr);
  return JSON.parse(stdout);
}

/** The same with `--html`. */
export function record(...words) {
  const path = join(scratch, `replay-${made++}.html`);
  const result = report(...words, '--html', path);
  return { result, path, url: pathToFileURL(path).href, bytes: statSync(path).size };
}
