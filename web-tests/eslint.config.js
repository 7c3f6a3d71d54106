import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      'prefer-const': 'error',
      // Users' text must stay text.
      'no-restricted-properties': ['error', ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({ property }))],
    },
  },
  {
    // A page's scripts share one scope, in which tsc finds the names that are not defined.
    files: ['crates/*/web/**/*.js'],
    languageOptions: { sourceType: 'script' },
    rules: { 'no-undef': 'off', 'no-unused-vars': ['error', { vars: 'local' }] },
  },
  { files: ['web-tests/**/*.js'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
