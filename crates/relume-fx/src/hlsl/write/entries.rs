//! Entry points: for each `compile` expression, a small function that calls the author's.

use super::Writer;
use super::calls::pointer_to;
use super::functions::heading;
use super::ports::{Interface, Side};
use super::value::{Cost, Value};
use crate::hlsl::ir::{Entry, EntryArgument, Expr, ObjectRef, Port, Stage, Variable, VariableId};
use crate::hlsl::ty::Ty;

/// What an entry point receives.
struct Inputs {
    interface: Interface,
    /// The name of the struct argument, or of a geometry shader's array of them.
    name: String,
    /// The ports read so far.
    read: usize,
}

impl<'p> Writer<'p> {
    /// Writes the entries that can run, and gives their names.
    pub(super) fn entries(&mut self) -> Vec<String> {
        let entries = self.program.entries.iter().zip(&self.usage.entries);
        entries
            .map(|(entry, globals)| {
                globals.as_ref().map_or_default(|globals| self.scoped(|writer| writer.entry(entry, globals)))
            })
            .collect()
    }

    fn entry(&mut self, entry: &'p Entry, globals: &[VariableId]) -> String {
        (self.is_legacy, self.has_derivatives) = (entry.is_legacy, entry.stage == Stage::Pixel);
        let function = self.functions[entry.function].trim_end_matches('_').to_owned();
        let name = self.names.made_up_global(&format!("{function}_main"));
        let side = |is_output| Side { stage: entry.stage, is_output, is_legacy: entry.is_legacy };
        let output = self.interface(&entry.outputs(self.program).collect::<Vec<_>>(), side(true));
        let (mut inputs, parameters) = self.inputs(entry, side(false), &function);
        let result = (!output.is_empty()).then(|| self.interface_struct(&output, &format!("{function}_out")));
        let attribute = match entry.stage {
            Stage::Vertex if output.has_position() => "@vertex\n",
            Stage::Pixel => "@fragment\n",
            _ => "",
        };
        self.out.push_str(if self.out.is_empty() { "" } else { "\n" });
        self.braces(&format!("{attribute}{}", heading(&name, &parameters, result.as_deref())), |writer| {
            for function in globals.iter().filter_map(|id| writer.initializers.get(id).cloned()).collect::<Vec<_>>() {
                writer.line(format!("{function}();"));
            }
            let values = writer.run(entry, &mut inputs);
            if let Some(result) = &result {
                let value = writer.write_ports(&output, result, values);
                writer.line(format!("return {};", value.text));
            }
        });
        name
    }

    /// The inputs of an entry point, and the text of its parameters.
    fn inputs(&mut self, entry: &'p Entry, side: Side, function: &str) -> (Inputs, Vec<String>) {
        let (own, in_struct): (Vec<_>, Vec<_>) = entry
            .varyings(self.program)
            .filter(|(parameter, _)| parameter.is_input())
            .partition(|(parameter, _)| is_per_primitive(entry, parameter));
        let interface = self.interface(&in_struct.iter().flat_map(|(_, ports)| *ports).collect::<Vec<_>>(), side);
        let name = self.names.local("input");
        let mut parameters = Vec::new();
        if !interface.is_empty() {
            let vertex = self.interface_struct(&interface, &format!("{function}_in"));
            let count = in_struct[0].0.ty.element().filter(|_| entry.stage == Stage::Geometry);
            parameters.push(
                count.map_or(format!("{name}: {vertex}"), |(_, count)| format!("{name}: array<{vertex}, {count}>")),
            );
        }
        parameters.extend(own.iter().flat_map(|(_, ports)| *ports).map(|port| format!("{}: u32", port.semantic)));
        (Inputs { interface, name, read: 0 }, parameters)
    }

    /// Calls the author's function, and gives its outputs with their ports.
    fn run(&mut self, entry: &'p Entry, inputs: &mut Inputs) -> Vec<(Value, &'p [Port])> {
        let (mut values, mut objects, mut outputs) = (Vec::new(), Vec::new(), Vec::new());
        for (&id, argument) in self.program.functions[entry.function].parameters.iter().zip(&entry.arguments) {
            let parameter = &self.program.variables[id];
            let (value, ports) = match argument {
                EntryArgument::Uniform(value) => (Some(self.expr(value)), &[][..]),
                EntryArgument::Varying(ports) => {
                    (parameter.is_input().then(|| self.input(entry, parameter, ports, inputs)), &ports[..])
                }
            };
            objects.push(match argument {
                EntryArgument::Uniform(value) => &value.objects[..],
                EntryArgument::Varying(_) => &[ObjectRef::Unset][..parameter.ty.size().objects],
            });
            if parameter.is_output() {
                let name = self.names.local(&parameter.name.name);
                let variable = self.scratch(name, &parameter.ty, value.as_ref());
                values.push(pointer_to(&variable));
                outputs.push((variable, ports));
            } else {
                values.push(value.unwrap_or_else(Value::nothing));
            }
        }
        let result = self.invoke(entry.function, values, &objects, false, true);
        let result = if result.cost == Cost::Computed {
            let name = self.names.local("result");
            self.line(format!("let {name} = {};", result.text));
            Value::new(name, &result.ty, Cost::Fixed)
        } else {
            result
        };
        outputs.push((result, &entry.result));
        outputs
    }

    fn input(&mut self, entry: &Entry, parameter: &Variable, ports: &[Port], inputs: &mut Inputs) -> Value {
        let pieces = if is_per_primitive(entry, parameter) {
            ports.iter().flat_map(|port| self.pieces(Value::new(&port.semantic, &Ty::UINT, Cost::Fixed))).collect()
        } else {
            let first = inputs.read;
            inputs.read += ports.len();
            let vertices = match parameter.ty.element().filter(|_| entry.stage == Stage::Geometry) {
                Some((_, count)) => (0..count).map(|vertex| format!("{}[{vertex}]", inputs.name)).collect(),
                None => vec![inputs.name.clone()],
            };
            vertices
                .iter()
                .flat_map(|vertex| self.read_ports(&inputs.interface, vertex, first, ports))
                .collect::<Vec<_>>()
        };
        self.assemble(&parameter.ty, &pieces)
    }

    pub(super) fn append(&mut self, vertex: &Expr, ports: &[Port]) {
        let (value, ty) = (self.expr(vertex), self.type_name(&vertex.ty));
        let function = self.support(&format!("append {ty}"), &format!("append_{ty}"), |writer, name| {
            let side = Side { stage: Stage::Geometry, is_output: true, is_legacy: false };
            let interface = writer.interface(&ports.iter().collect::<Vec<_>>(), side);
            let output = writer.interface_struct(&interface, &format!("{ty}_out"));
            let (emit, argument) = (writer.names.made_up_global(&format!("emit_{ty}")), writer.names.local("vertex"));
            writer.line(format!("fn {emit}({argument}: {output}) {{}}\n\n"));
            writer.braces(&format!("fn {name}({argument}: {ty})"), |writer| {
                let packed = writer.write_ports(
                    &interface,
                    &output,
                    vec![(Value::new(&argument, &vertex.ty, Cost::Fixed), ports)],
                );
                writer.line(format!("{emit}({});", packed.text));
            });
        });
        self.line(format!("{function}({});", value.text));
    }

    pub(super) fn restart_strip(&mut self) {
        let function = self.convention("restart_strip", "fn restart_strip() {}");
        self.line(format!("{function}();"));
    }
}

/// Whether it is an input of a geometry shader that does not come from the vertices.
fn is_per_primitive(entry: &Entry, parameter: &Variable) -> bool {
    entry.stage == Stage::Geometry && !matches!(parameter.ty, Ty::Array(..))
}
