//! The units that can be converted. Each size is exact by its unit's definition.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dimension {
    Mass,
    Volume,
    Energy,
    Length,
    Area,
}

#[derive(Debug, PartialEq)]
pub struct Unit {
    pub code: &'static str,
    pub name: &'static str,
    pub dimension: Dimension,
    /// In kilograms, cubic metres, joules, metres or square metres.
    pub size: f64,
}

const POUND: f64 = 0.453_592_37;
const GALLON: f64 = 0.003_785_411_784;
/// The International Table's.
const BTU: f64 = 1_055.055_852_62;

macro_rules! units {
    ($($dimension:ident { $($code:literal $name:literal $size:expr,)* })*) => {
        &[$($(Unit { code: $code, name: $name, dimension: Dimension::$dimension, size: $size },)*)*]
    };
}

pub const UNITS: &[Unit] = units! {
    Mass {
        "G" "gram" 0.001,
        "KG" "kilogram" 1.0,
        "MT" "metric ton" 1000.0,
        "OZ" "ounce" POUND / 16.0,
        "TOZ" "troy ounce" 0.031_103_476_8,
        "LB" "pound" POUND,
        "ST" "short ton" POUND * 2000.0,
        "LT" "long ton" POUND * 2240.0,
    }
    Volume {
        "L" "litre" 0.001,
        "HL" "hectolitre" 0.1,
        "M3" "cubic metre" 1.0,
        "FT3" "cubic foot" 0.028_316_846_592,
        "GAL" "US gallon" GALLON,
        "UKGAL" "imperial gallon" 0.004_546_09,
        "BBL" "barrel" GALLON * 42.0,
        "BU" "US bushel" 0.035_239_070_166_88,
    }
    Energy {
        "J" "joule" 1.0,
        "MJ" "megajoule" 1e6,
        "GJ" "gigajoule" 1e9,
        "TJ" "terajoule" 1e12,
        "PJ" "petajoule" 1e15,
        "EJ" "exajoule" 1e18,
        "KWH" "kilowatt hour" 3.6e6,
        "MWH" "megawatt hour" 3.6e9,
        "GWH" "gigawatt hour" 3.6e12,
        "TWH" "terawatt hour" 3.6e15,
        "BTU" "British thermal unit" BTU,
        "THERM" "therm" BTU * 1e5,
        "MMBTU" "million Btu" BTU * 1e6,
        "TOE" "tonne of oil equivalent" 41.868e9,
    }
    Length {
        "CM" "centimetre" 0.01,
        "M" "metre" 1.0,
        "KM" "kilometre" 1000.0,
        "IN" "inch" 0.0254,
        "FT" "foot" 0.3048,
        "YD" "yard" 0.9144,
        "MI" "mile" 1609.344,
    }
    Area {
        "M2" "square metre" 1.0,
        "HA" "hectare" 1e4,
        "KM2" "square kilometre" 1e6,
        "FT2" "square foot" 0.092_903_04,
        "ACRE" "acre" 4_046.856_422_4,
    }
};

impl Unit {
    pub fn with_code(code: &str) -> Option<&'static Self> {
        UNITS
            .iter()
            .find(|own| own.code.eq_ignore_ascii_case(code.trim()))
    }
}
