// What only the host can tell. It is asked about events, and about parts at the edge of a filter or period.

export declare function accepts(part: i32): bool;
/** In epoch seconds. */
export declare function timeOf(part: i32): f64;
/** The factor for an event. */
export declare function salienceOf(part: i32): f32;
