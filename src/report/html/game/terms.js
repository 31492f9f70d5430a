// Values, and the terms that a table keeps where tests and changes of single cells will not do.

/** @typedef {bigint | boolean | string} Value A string is a kind and a name, such as `piece:king`. */
/** @typedef {boolean | string} Written A value in JSON, where a number is its digits. */
/** @typedef {Written[] | { least: string, count: number }} WrittenDomain */
/** @typedef {[operator: string, operands: number[], detail?: Written | number]} WrittenTerm */
/** @typedef {{ cell: (cell: number) => Value, stuck: () => boolean }} Reader */
/** @typedef {(reader: Reader) => Value | undefined} Term It gives `undefined` where it has no value. */

/** What a term sees on every cell of a block. */
export const COVERED = "covered:a block";

/**
 * @param {Written} written
 * @returns {Value}
 */
function decoded(written) {
  return typeof written === "string" && !written.includes(":") ? BigInt(written) : written;
}

/** @param {Value} value */
export function nameOf(value) {
  return String(value).replace(/^[a-z]+:/, "");
}

/** @param {Value} value */
export function isBlock(value) {
  return typeof value === "string" && value.startsWith("block:");
}

/** The values of a cell. A code is a place among them. */
export class Domain {
  /** @param {WrittenDomain} written */
  constructor(written) {
    this.listed = Array.isArray(written) ? written.map(decoded) : [];
    this.codes = new Map(this.listed.map((value, code) => [value, code]));
    this.least = Array.isArray(written) ? undefined : BigInt(written.least);
    this.count = Array.isArray(written) ? written.length : written.count;
  }

  /** @param {number} code */
  at(code) {
    return this.least === undefined ? this.listed[code] : this.least + BigInt(code);
  }

  /** @param {Value | undefined} value */
  codeOf(value) {
    if (this.least === undefined) return value === undefined ? undefined : this.codes.get(value);
    const code = typeof value === "bigint" ? Number(value - this.least) : -1;
    return code >= 0 && code < this.count ? code : undefined;
  }
}

/**
 * @param {bigint} a
 * @param {bigint} b
 */
const flooredRemainder = (a, b) => ((a % b) + b) % b;

/** @type {Record<string, (numbers: bigint[]) => Value | undefined>} The operators that need numbers. */
const ARITHMETIC = {
  negate: ([a]) => -a,
  abs: ([a]) => (a < 0n ? -a : a),
  less: ([a, b]) => a < b,
  "at most": ([a, b]) => a <= b,
  "-": ([a, b]) => a - b,
  "*": ([a, b]) => a * b,
  "/": ([a, b]) => (b === 0n ? undefined : (a - flooredRemainder(a, b)) / b),
  "%": ([a, b]) => (b === 0n ? undefined : flooredRemainder(a, b)),
  sum: (numbers) => numbers.reduce((a, b) => a + b, 0n),
  min: (numbers) => numbers.sort((a, b) => Number(a - b))[0],
  max: (numbers) => numbers.sort((a, b) => Number(b - a))[0],
};

/** @type {Record<string, (values: Value[]) => Value | undefined>} The others that need all their operands. */
const TESTS = {
  not: ([a]) => (typeof a === "boolean" ? !a : undefined),
  count: ([a]) => (typeof a === "boolean" ? BigInt(a) : undefined),
  family: ([a]) => typeof a === "bigint" && a > 0n,
  piece: ([a]) => (typeof a === "bigint" ? a > 0n : String(a).startsWith("piece:")),
  "==": ([a, b]) => a === b,
  "!=": ([a, b]) => a !== b,
};

/**
 * @param {WrittenTerm} written
 * @param {Term[]} earlier The terms that its operands are among.
 * @param {Domain[]} domains
 * @returns {Term}
 */
export function compiled([operator, places, detail], earlier, domains) {
  const operands = places.map((place) => earlier[place]);
  switch (operator) {
    case "const": {
      const value = decoded(/** @type {Written} */ (detail));
      return () => value;
    }
    case "undefined":
      return () => undefined;
    case "cell":
      return (reader) => reader.cell(Number(detail));
    case "stuck":
      return (reader) => reader.stuck();
    case "next":
      return (reader) => {
        const domain = domains[Number(detail)];
        const code = domain.codeOf(operands[0](reader));
        return code === undefined ? undefined : domain.at((code + 1) % domain.count);
      };
    case "if":
      return (reader) => {
        const truth = operands[0](reader);
        return typeof truth === "boolean" ? operands[truth ? 1 : 2](reader) : undefined;
      };
    case "and":
    case "or":
      return (reader) => {
        const decisive = operator === "or";
        for (const operand of operands) {
          const truth = operand(reader);
          if (truth !== !decisive) return truth === decisive ? decisive : undefined;
        }
        return !decisive;
      };
    default:
      return (reader) => {
        const values = operands.map((operand) => operand(reader));
        if (operator in TESTS) return values.every((value) => value !== undefined) ? TESTS[operator](values) : undefined;
        return values.every((value) => typeof value === "bigint") ? ARITHMETIC[operator](values) : undefined;
      };
  }
}
