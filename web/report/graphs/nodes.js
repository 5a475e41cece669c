// The nodes of a graph. Each finds its children when it is first asked, so the work follows what is drawn.
import {BASE, HEAD} from './tree.js';

/**
 * @typedef {object} Folds the frames that graphs pass over
 * @property {boolean[] | null} isLibrary by id
 * @property {boolean} recursion a function that already stands on the way to a node
 *
 * @typedef {object} Walk how a graph goes on from its root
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
    /** By side; a lone side's second is 0. */
    this.totals = [0, 0];
    this.selves = [0, 0];
    /** By extent. */
    this.widths = [0, 0, 0, 0];
    /** @type {number[]} those of the tree that it merges */
    this.stacks = [];
    /** @type {number[]} on the way to callers: for each of those, the stack whose cost came through it */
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
 * A test for the functions that are passed over after this node.
 * @param {Node} node
 * @param {Folds} folds
 * @returns {(id: number) => boolean}
 */
export function foldedAfter(node, {isLibrary, recursion}) {
  const earlier = recursion ? new Set(node.path.map(({id}) => id)) : null;
  return (id) => (!!isLibrary && isLibrary[id]) || (!!earlier && earlier.has(id));
}

/**
 * The node at the end of a path. Steps that the graph lacks are passed over, as it may have folded them.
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
