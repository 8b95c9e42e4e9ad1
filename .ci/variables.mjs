// Reads the variables through which the scripts here hand programs to the tests.

/** @param {string} name */
export function requiredVariable(name) {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set; start this test with .ci/run`);
  return value;
}
