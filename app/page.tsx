export default function Today() {
  return <h1 className="p-8 text-2xl">Chief</h1>;
}
