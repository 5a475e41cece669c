// The nodes of a graph. Each finds its children when it is first asked, so the work follows what is drawn.
import {BASE, HEAD} from './tree.js';

/**
 * @typedef {object} Folds the frames that graphs skip
 * @property {boolean[] | null} isLibrary by id
 * @property {boolean} recursion skip a function that is already on the path to the node
 *
 * @typedef {object} Walk how a graph is expanded from its root
 * @property {(node: Node) => Node[]} expand
 * @property {(node: Node, wanted: boolean[]) => boolean} leadsTo whether a wanted function may lie beyond the node
 * @property {(node: Node) => Subject} subjectOf
 *
 * @typedef {object} Subject the cost of which a node shows a part
 * @property {number} id
 * @property {import('../data.js').Scope} scope
 * @property {boolean} [isFoldedSelf] the node has that function's self cost together with its libraries'
 */

export class Node {
  /**
   * @param {number} id -1 for the root of a whole run
   * @param {Node | null} parent
   * @param {Walk} walk
   */
  constructor(id, parent, walk) {
    this.id = id;
    this.parent = parent;
    this.walk = walk;
    /** @type {number} */
    this.depth = parent ? parent.depth + 1 : 0;
    /** @type {Node} the child of the root that leads here */
    this.first = parent && parent.parent ? parent.first : this;
    /** By side. For a single profile, the second is 0. */
    this.totals = [0, 0];
    this.selves = [0, 0];
    /** By extent: BASE, HEAD, GAIN and LOSS of tree.js. */
    this.widths = [0, 0, 0, 0];
    /** @type {number[]} the stacks of the Tree that this node merges */
    this.stacks = [];
    /** @type {number[]} in a graph of callers: for each of `stacks`, the stack that the cost came from */
    this.origins = [];
    /** @type {Node[] | null} */
    this.found = null;
  }

  get size() {
    return Math.max(this.widths[BASE], this.widths[HEAD]);
  }

  /** The largest first. */
  get children() {
    this.found = this.found ||
      this.walk.expand(this).filter((child) => child.size > 0).sort((a, b) => b.size - a.size || a.id - b.id);
    return this.found;
  }

  /** The nodes from the root to this one. */
  get path() {
    const nodes = [];
    for (let node = /** @type {Node | null} */ (this); node; node = node.parent) {
      nodes.push(node);
    }
    return nodes.reverse();
  }
}

/**
 * Gathers a node's children, one for each function.
 * @param {Node} parent
 */
export function childMaker(parent) {
  /** @type {Map<number, Node>} */
  const children = new Map();
  /** @param {number} id */
  function childFor(id) {
    const child = children.get(id) || new Node(id, parent, parent.walk);
    children.set(id, child);
    return child;
  }
  return {childFor, all: () => [...children.values()]};
}

/**
 * Returns a test for the functions that are skipped below this node.
 * @param {Node} node
 * @param {Folds} folds
 * @returns {(id: number) => boolean}
 */
export function foldedAfter(node, {isLibrary, recursion}) {
  const earlier = recursion ? new Set(node.path.map(({id}) => id)) : null;
  return (id) => (!!isLibrary && isLibrary[id]) || (!!earlier && earlier.has(id));
}

/**
 * The node at the end of a path. Ids that the graph lacks are skipped, since they may be folded.
 * @param {Node} root
 * @param {number[]} ids
 */
export function follow(root, ids) {
  return ids.reduce((node, id) => node.children.find((child) => child.id === id) || node, root);
}

/** @param {Node} node */
export function spellPath(node) {
  return node.path.slice(1).map(({id}) => id).join('.');
}

/**
 * The widest node of a wanted function, if there is any.
 * @param {Node} root
 * @param {boolean[]} wanted by id
 */
export function widestOf(root, wanted) {
  /** @type {Node | null} */
  let widest = null;
  for (const pending = [root]; pending.length; ) {
    const node = /** @type {Node} */ (pending.pop());
    if (widest && node.size <= widest.size) {
      continue;
    }
    if (wanted[node.id]) {
      widest = node;
    } else if (node.walk.leadsTo(node, wanted)) {
      [...node.children].reverse().forEach((child) => pending.push(child));
    }
  }
  return widest;
}
