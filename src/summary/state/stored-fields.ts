/** The fields from which the schema of a stored handoff record is built, and from which its type follows. */
import Schema from '@deepseek-ai/schemastery'

export type Field<Value> = Schema<unknown, Value>
type Fields = Record<string, Field<unknown>>

/** A field that takes undefined may be missing. */
type Shape<F extends Fields> = {
  [K in keyof F as undefined extends ReturnType<F[K]> ? never : K]: ReturnType<F[K]>
} & {
  [K in keyof F as undefined extends ReturnType<F[K]> ? K : never]?: ReturnType<F[K]>
}

const required = <Value>(schema: Schema): Field<Value> => schema.required()

export const text = required<string>(Schema.string())
export const count = required<number>(Schema.natural())
export const amount = required<number>(Schema.number().min(0))
export const flag = required<boolean>(Schema.boolean())
export const oneOf = <const Value>(values: readonly Value[]): Field<Value> => required(Schema.union(values))
export const either = <A, B>(a: Field<A>, b: Field<B>): Field<A | B> => required(Schema.union([a, b]))
export const list = <Item>(item: Field<Item>): Field<Item[]> => required(Schema.array(item))
/** It keeps whatever else the stored object holds. */
export const group = <F extends Fields>(fields: F): Field<Shape<F>> => required(Schema.object(fields))

/** Schemastery would otherwise read a missing list or object as an empty one. */
export const optional = <Value>(field: Field<Value>): Field<Value | undefined> =>
  (field as Schema).required(false).default(undefined)
export const nullable = <Value>(field: Field<Value>): Field<Value | null> => optional(field) as Field<Value | null>
