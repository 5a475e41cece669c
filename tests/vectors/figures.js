// Prints the arguments, the expected result and the page's result of each vector, as JSON.
import {difference} from '../../web/report/data.js';
import {amount, change, interval, percentChange, share} from '../../web/report/quantity.js';
import vectors from './figures.inc';

const results = [];

function recorded(compute) {
  return (...values) => {
    const expected = values.pop();
    results.push({values, expected, actual: compute(...values)});
  };
}

const names = {
  COUNT: 'count',
  NANOSECONDS: 'nanoseconds',
  BYTES: 'bytes',
  UNKNOWN: null,
  DASH: '–',
  amount: recorded(amount),
  change: recorded(change),
  interval: recorded(interval),
  share: recorded(share),
  percent_change: recorded((...sides) => percentChange(sides)),
  difference: recorded((...sides) => difference(sides)),
};
new Function(...Object.keys(names), vectors)(...Object.values(names));
console.log(JSON.stringify(results));
